"""Opaque, URL-safe ids."""

import secrets


def new_id(prefix: str) -> str:
    """Random rather than counted, so that a restored store never gives an id a second meaning."""
    return f"{prefix}_{secrets.token_hex(10)}"
