"""Serves `/docs`. Its addresses are relative, so that it works under any path prefix."""

from fastapi import FastAPI
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse


def add_docs_page(app: FastAPI) -> None:
    @app.api_route("/docs", methods=["GET", "HEAD"], include_in_schema=False)
    async def docs() -> HTMLResponse:
        # This page shares an origin with players' keys, so its scripts come from here and from no other host.
        return get_swagger_ui_html(
            openapi_url="openapi.json",
            title="Cutcard API",
            swagger_js_url="static-offline-docs/swagger-ui-bundle.js",
            swagger_css_url="static-offline-docs/swagger-ui.css",
            swagger_favicon_url="static/casino/logo.svg",
            swagger_ui_parameters={"validatorUrl": None},
        )
