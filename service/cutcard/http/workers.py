"""Serves a house in several processes, under uvicorn's supervisor, which replaces any that ends or hangs."""

import asyncio
import multiprocessing
import os
import signal
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from cutcard.base.logs import configure_logs, log
from cutcard.base.settings import Settings
from cutcard.http.app import create_app
from cutcard.http.server import announce, ending_streams_at_stop, house_attached, uvicorn_config
from cutcard.monitoring.requests import counts_shared_by_workers


class _Supervisor(Multiprocess):
    def keep_subprocess_alive(self) -> None:
        # While we hold the worker's end of its pipe, a ping to one that has just died waits out the minute.
        for worker in self.processes:
            worker.child_conn.close()
        super().keep_subprocess_alive()

    def terminate_all(self) -> None:
        self.sockets[0].close()  # Or new connections would queue while the workers finish.
        super().terminate_all()


def supervise(settings: Settings, listener: socket.socket, workers: int) -> None:
    asyncio.run(_try_starting(settings, listener))
    if not settings.redis_url:
        log.warning("redis.unset", effect="Each worker has its own rate limits and live updates.")
    config = uvicorn_config(
        partial(_worker_app, settings),
        factory=True,
        workers=workers,
        log_level="info",
        timeout_worker_healthcheck=60,
        callback_notify=_stop_if_orphaned,
        timeout_notify=0,
    )
    with counts_shared_by_workers():
        _Supervisor(config, [listener]).run()


async def _try_starting(settings: Settings, listener: socket.socket) -> None:
    """A fault that every worker would meet stops the start here, with one line."""
    app = create_app()
    async with house_attached(app, settings):
        announce(listener, app.state.house)


def _worker_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        try:
            async with house_attached(app, settings), ending_streams_at_stop(app):
                yield
        except Exception:
            # uvicorn would take this for a broken app, and stop the other workers too. The database may
            # only be away, so exit with a status that makes it try again.
            log.exception("worker.failed")
            os._exit(1)
        log.info("stopped")

    configure_logs()
    return create_app(lifespan)


async def _stop_if_orphaned() -> None:
    supervisor = multiprocessing.parent_process()
    if supervisor and not supervisor.is_alive():
        signal.raise_signal(signal.SIGTERM)
