"""Puts the routes together. Whoever serves the app sets `app.state.house` first."""

import pkgutil
from importlib import import_module
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from starlette.types import Lifespan

from cutcard.api import routes
from cutcard.api.node import Node
from cutcard.api.openapi import DESCRIPTION, complete_openapi
from cutcard.api.problems import add_problem_handlers
from cutcard.api.request_log import RequestLog
from cutcard.web.routes import add_web_routes


def create_app(lifespan: Lifespan[FastAPI] | None = None) -> FastAPI:
    # /docs shares an origin with players' keys, so its scripts come from here and from no other host.
    app = FastAPIOffline(
        title="Cutcard",
        version=version("cutcard"),
        description=DESCRIPTION,
        lifespan=lifespan,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        redirect_slashes=False,
    )
    app.state.node = Node()  # With no rate limit. `serve` puts the configured one here.
    # Routes are tried in order, so the ones that every round calls go first.
    names = sorted((module.name for module in pkgutil.iter_modules(routes.__path__)), key="play".__ne__)
    app.router.routes[:0] = [
        route for name in names for route in import_module(f"{routes.__name__}.{name}").routes.routes
    ]
    add_web_routes(app)
    add_problem_handlers(app)
    complete_openapi(app)
    app.add_middleware(RequestLog)
    return app
