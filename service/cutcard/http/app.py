"""Puts the routes together. The caller must set `app.state.house` before serving."""

from fastapi import FastAPI, Request
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse
from fastapi_offline import FastAPIOffline
from starlette.types import Lifespan

from cutcard.http.node import Node
from cutcard.http.openapi import DESCRIPTION, complete_openapi
from cutcard.http.problems import add_problem_handlers
from cutcard.http.request_log import RequestLog
from cutcard.monitoring.requests import start_errors_at_zero
from cutcard.subjects import edge_modules
from cutcard.web.routes import add_web_routes, with_nets_notice
from cutcard_verify import __version__


def create_app(lifespan: Lifespan[FastAPI] | None = None) -> FastAPI:
    app = FastAPIOffline(
        title="Cutcard",
        version=__version__,
        description=DESCRIPTION,
        lifespan=lifespan,
        # A trace would carry request bodies, which hold seeds, to wherever the environment points it.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        servers=[{"url": "./", "description": "Where this document is"}],
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.node = Node()  # With no rate limit. `serve` puts the configured one here.
    declared = [route for module in edge_modules("routes").values() for route in module.routes.routes]
    app.router.routes[:0] = declared
    for route in declared:
        start_errors_at_zero(route.methods or (), route.path)
    app.add_api_route("/docs", _docs_page, methods=["GET", "HEAD"], include_in_schema=False)
    add_web_routes(app, lambda: app.state.house.nets, lambda: app.state.house.settings)
    add_problem_handlers(app)
    complete_openapi(app)
    app.add_middleware(RequestLog)
    return app


async def _docs_page(request: Request) -> HTMLResponse:
    # The page shares an origin with players' keys, so no other host may supply its scripts.
    # Its addresses are relative, so that it works under any path prefix.
    page = get_swagger_ui_html(
        openapi_url="openapi.json",
        title="Cutcard API",
        swagger_js_url="static-offline-docs/swagger-ui-bundle.js",
        swagger_css_url="static-offline-docs/swagger-ui.css",
        swagger_favicon_url="static/casino/logo.svg",
        swagger_ui_parameters={"validatorUrl": None},
    )
    return HTMLResponse(with_nets_notice(bytes(page.body).decode(), request.app.state.house.nets))
