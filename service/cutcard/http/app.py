"""Puts the routes together. Whoever serves the app sets `app.state.house` first."""

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from cutcard.http.docs_page import add_docs_page
from cutcard.http.node import Node
from cutcard.http.openapi import DESCRIPTION, complete_openapi
from cutcard.http.problems import add_problem_handlers
from cutcard.http.request_log import RequestLog
from cutcard.monitoring.requests import start_errors_at_zero
from cutcard.subjects import edge_modules
from cutcard.web.routes import add_web_routes
from cutcard_verify import __version__


def create_app() -> FastAPI:
    app = FastAPIOffline(
        title="Cutcard",
        version=__version__,
        description=DESCRIPTION,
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
    add_docs_page(app)
    add_web_routes(app)
    add_problem_handlers(app)
    complete_openapi(app)
    app.add_middleware(RequestLog)
    return app
