"""The operator's name, logo and support link, as the pages show them."""

import html
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from cutcard.base.errors import SetupError
from cutcard.base.settings import Settings

_OWN_LOGO = "static/casino/logo.svg"
_MOST_BYTES = 1_000_000
_SIGNATURES = {"image/png": rb"\x89PNG", "image/jpeg": rb"\xff\xd8\xff", "image/webp": rb"RIFF.{4}WEBP"}


@dataclass(frozen=True)
class Logo:
    content: bytes
    media_type: str


def branded(page: str, settings: Settings) -> str:
    """Puts the operator's name and logo wherever the page's HTML has Cutcard's."""
    if settings.logo:
        page = page.replace(_OWN_LOGO, "logo")
    page = page.replace("Cutcard", html.escape(settings.brand_name))
    if settings.support_url:
        link = f'<link rel="help" href="{html.escape(str(settings.support_url))}">'
        page = page.replace("</head>", f"{link}\n</head>", 1)
    return page


def current_logo(settings: Settings) -> Logo | None:
    return _read(settings.logo) if settings.logo else None


@cache
def _read(path: Path) -> Logo:
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise SetupError(f"CUTCARD_LOGO: cannot read {path}: {error.strerror}.") from None
    if len(content) > _MOST_BYTES:
        raise SetupError(f"CUTCARD_LOGO: {path} is larger than {_MOST_BYTES:,} bytes.")
    for media_type, signature in _SIGNATURES.items():
        if re.match(signature, content, re.DOTALL):
            return Logo(content, media_type)
    if _is_svg(content):
        return Logo(content, "image/svg+xml")
    raise SetupError(f"CUTCARD_LOGO: {path} is not a PNG, JPEG, WebP or SVG image that a browser would show.")


def _is_svg(content: bytes) -> bool:
    try:
        return ElementTree.fromstring(content).tag == "{http://www.w3.org/2000/svg}svg"
    except (ElementTree.ParseError, ValueError, LookupError):
        return False
