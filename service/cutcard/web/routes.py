"""Serves the pages and their files. None of it is part of the API, so none is in the OpenAPI schema."""

import mimetypes
from collections.abc import Callable

from fastapi import FastAPI, HTTPException
from fastapi.responses import HTMLResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from cutcard.base.settings import Settings
from cutcard.web.brand import branded, current_logo
from cutcard.web.verify_page import STATIC, verify_page

# Browsers must ask again each time, or an upgrade would leave them with a mix of old and new modules.
_HEADERS = {
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_CASINO_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
# An SVG that is opened by itself could otherwise run a script beside the players' keys.
_LOGO_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"
_TEST_NETS_NOTICE = (
    '<aside class="test-nets" aria-label="Test nets"><b>Test nets: coins here have no value</b></aside>'
)


class _StaticFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response


def with_nets_notice(html: str, nets: str) -> str:
    """Every page of a house for test nets says so, before any script has run."""
    return html.replace("<body>", f"<body>{_TEST_NETS_NOTICE}", 1) if nets == "test" else html


def add_web_routes(app: FastAPI, nets: Callable[[], str], settings: Callable[[], Settings]) -> None:
    """Serve the pages, `/verify` (an attachment with `?download`), the operator's logo and `/static/…`.

    `nets` and `settings` are asked at each request, since the house opens after its routes are made.
    """

    def add_page(path: str, file_name: str) -> None:
        template = (STATIC.parent / file_name).read_text(encoding="utf-8")

        @app.api_route(path, methods=["GET", "HEAD"], include_in_schema=False)
        async def branded_page() -> HTMLResponse:
            html = with_nets_notice(branded(template, settings()), nets())
            return HTMLResponse(html, headers=_HEADERS | {"Content-Security-Policy": _CASINO_POLICY})

    add_page("/", "casino.html")
    add_page("/liabilities", "liabilities.html")
    add_page("/office", "office.html")

    @app.api_route("/logo", methods=["GET", "HEAD"], include_in_schema=False)
    async def logo() -> Response:
        image = current_logo(settings())
        if image is None:
            raise HTTPException(404)
        policy = {"Content-Security-Policy": _LOGO_POLICY}
        return Response(image.content, media_type=image.media_type, headers=_HEADERS | policy)

    page = verify_page()
    # Only a header can forbid framing; a meta tag cannot.
    headers = _HEADERS | {
        "Content-Security-Policy": f"{page.content_security_policy}; frame-ancestors 'none'"
    }
    attachment = {"Content-Disposition": 'attachment; filename="cutcard-verify.html"'}

    @app.api_route("/verify", methods=["GET", "HEAD"], include_in_schema=False)
    async def verify(download: str | None = None) -> HTMLResponse:
        if download is not None:  # The saved page checks any house's proofs.
            return HTMLResponse(page.html, headers=headers | attachment)
        return HTMLResponse(with_nets_notice(page.html, nets()), headers=headers)

    # Windows' registry may give these another type, and browsers then refuse the files.
    for media_type, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", _StaticFiles(directory=STATIC), name="static")
    # Chart.js, as the chartkick package carries it. None of that package's Python is imported.
    app.mount("/static-charts", _StaticFiles(packages=[("chartkick", "django/static/chartkick")]))
