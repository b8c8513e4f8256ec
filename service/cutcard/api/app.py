"""Puts the routes together. Whoever serves the app sets `app.state.house` first."""

import pkgutil
from importlib import import_module

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from cutcard.api import routes
from cutcard.api.docs_page import add_docs_page
from cutcard.api.node import Node
from cutcard.api.openapi import DESCRIPTION, complete_openapi
from cutcard.api.problems import add_problem_handlers
from cutcard.api.request_log import RequestLog
from cutcard.watching.requests import start_errors_at_zero
from cutcard.web.routes import add_web_routes
from cutcard_verify import __version__

_EVERY_ROUND = ("place_bet", "take_action")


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
    modules = pkgutil.iter_modules(routes.__path__, f"{routes.__name__}.")
    declared = [route for module in modules for route in import_module(module.name).routes.routes]
    # Routes are tried in order, so those of every round come first.
    app.router.routes[:0] = sorted(declared, key=lambda route: route.name not in _EVERY_ROUND)
    for route in declared:
        start_errors_at_zero(route.methods or (), route.path)
    add_docs_page(app)
    add_web_routes(app)
    add_problem_handlers(app)
    complete_openapi(app)
    app.add_middleware(RequestLog)
    return app
