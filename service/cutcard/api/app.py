"""Puts the routes together. Whoever serves the app sets `app.state.house` first."""

import pkgutil
from importlib import import_module
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from cutcard.api import routes
from cutcard.api.node import Node
from cutcard.api.openapi import DESCRIPTION, complete_openapi
from cutcard.api.problems import add_problem_handlers
from cutcard.api.request_log import RequestLog
from cutcard.api.shortcut import Shortcut
from cutcard.web.routes import add_web_routes

_EVERY_ROUND = ("place_bet", "take_action")


def create_app() -> FastAPI:
    # /docs shares an origin with players' keys, so its scripts come from here and from no other host.
    app = FastAPIOffline(
        title="Cutcard",
        version=version("cutcard"),
        description=DESCRIPTION,
        # A trace would carry request bodies, which hold seeds, to wherever the environment points it.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        redirect_slashes=False,
    )
    app.state.node = Node()  # With no rate limit. `serve` puts the configured one here.
    modules = pkgutil.iter_modules(routes.__path__, f"{routes.__name__}.")
    declared = [route for module in modules for route in import_module(module.name).routes.routes]
    app.router.routes[:0] = declared
    add_web_routes(app)
    add_problem_handlers(app)
    complete_openapi(app)
    app.add_middleware(Shortcut, [route for route in declared if route.name in _EVERY_ROUND])
    app.add_middleware(RequestLog)
    return app
