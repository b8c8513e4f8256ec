"""The operator's terms, which a player accepts by naming their hash."""

import codecs
import re
from functools import cache
from pathlib import Path
from typing import Annotated

from cutcard.base.errors import Code, RefusedError, SetupError
from cutcard.base.fields import HashText, TypedDict, about
from cutcard.base.settings import Settings
from cutcard_verify.protocol.encoding import hash_text

_MOST_BYTES = 500_000
_NOT_TEXT = re.compile(r"^%PDF-|^\{\\rtf|[\x00-\x08\x0e-\x1f]")


class Terms(TypedDict):
    text: Annotated[str, about("Plain text, never markup.")]
    hash: Annotated[HashText, about("The SHA-256 of the text.")]


def current_terms(settings: Settings) -> Terms | None:
    return _read(settings.terms) if settings.terms else None


def accepted_terms(settings: Settings, named: str | None) -> str | None:
    """The hash to record."""
    terms = current_terms(settings)
    if terms and named != terms["hash"]:
        detail = "terms: accept the current terms by sending their hash, which GET /v1/sign-up gives."
        raise RefusedError(Code.INVALID_REQUEST, detail, "terms")
    return terms["hash"] if terms else None


@cache
def _read(path: Path) -> Terms:
    """The same words have the same hash, whichever editor saved them."""
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise SetupError(f"CUTCARD_TERMS: cannot read {path}: {error.strerror}.") from None
    if len(content) > _MOST_BYTES:
        raise SetupError(f"CUTCARD_TERMS: {path} is longer than {_MOST_BYTES:,} bytes.")
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = re.sub(r"\r\n?", "\n", content.decode("utf-16" if is_utf16 else "utf-8-sig")).strip()
    except UnicodeDecodeError:
        text = ""
    if not text or _NOT_TEXT.search(text):
        raise SetupError(f"CUTCARD_TERMS: {path} is empty, or is not plain text. Save it as text in UTF-8.")
    return {"text": text, "hash": hash_text(text)}
