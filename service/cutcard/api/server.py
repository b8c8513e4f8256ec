"""Serves a house until the process is told to stop."""

import gc
from contextlib import AsyncExitStack

import uvicorn

from cutcard.api.app import create_app
from cutcard.background import background_work
from cutcard.house.opening import open_house
from cutcard.logs import configure_logs, log
from cutcard.settings import Settings

_GRACE_S = 20


async def serve(settings: Settings, host: str, port: int) -> None:
    configure_logs()
    async with AsyncExitStack() as stack:
        app = create_app()
        house = app.state.house = await stack.enter_async_context(open_house(settings))
        for table in house.tables.values():
            table.view()  # Enumerates the house edges now, rather than in the first round.
        await stack.enter_async_context(background_work(house))
        # What start-up made lives for ever, and walking it again would stall requests.
        gc.freeze()
        gc.set_threshold(20_000, 20, 100)
        config = uvicorn.Config(
            app,
            host=host,
            port=port,
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=_GRACE_S,
        )
        log.info("serving", url=f"http://{host}:{port}", house=house.id, demo=house.is_demo)
        await uvicorn.Server(config).serve()
