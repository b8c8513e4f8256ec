"""Opaque, URL-safe ids."""

import hashlib
import secrets


def new_id(prefix: str) -> str:
    """Random rather than counted, so that a restored store never gives an id a second meaning."""
    return f"{prefix}_{secrets.token_hex(10)}"


def derived_id(prefix: str, *origin: object) -> str:
    """For what the house makes by itself, so that a restored store gives the same thing the same id."""
    digest = hashlib.sha256(" ".join(map(str, origin)).encode()).hexdigest()
    return f"{prefix}_{digest[:20]}"
