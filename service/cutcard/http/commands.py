"""`cutcard serve`."""

import sys
from collections.abc import Callable
from functools import partial
from socket import socket
from typing import TYPE_CHECKING, Annotated

import typer

from cutcard.base.errors import SetupError
from cutcard.cli.local import DataDir, KeysDir, TablesFile, run

if TYPE_CHECKING:
    from cutcard.base.settings import Settings
    from cutcard.http.node import NodeSettings

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    data_dir: DataDir = None,
    keys_dir: KeysDir = None,
    tables: TablesFile = None,
    demo: Annotated[bool, typer.Option("--demo", help="Play money: anyone may sign up.")] = False,
    workers: Annotated[
        int, typer.Option(min=1, max=256, help="Serving processes. More than one needs PostgreSQL.")
    ] = 1,
) -> None:
    """Run the service. The first start makes the store and the keys."""
    # Imported here, so that commands which only call the service start quickly.
    from cutcard.base.logs import configure_logs, log
    from cutcard.base.settings import Settings, read_settings
    from cutcard.http.node import NodeSettings
    from cutcard.http.server import announce, listen
    from cutcard.http.workers import Supervisor

    settings = read_settings(Settings, data_dir=data_dir, keys_dir=keys_dir, tables=tables, demo=demo or None)
    serve_here = partial(_serve_here, settings, read_settings(NodeSettings))
    if workers > 1 and not settings.database_url:
        raise SetupError("--workers needs CUTCARD_DATABASE_URL: SQLite takes one writer at a time.")
    if workers > 1 and sys.platform == "win32":
        raise SetupError("--workers needs Linux or macOS. On Windows, run a node for each core.")
    configure_logs()
    with listen(host, port) as listener:
        if workers == 1:
            serve_here(listener, partial(announce, listener))
            return

        def on_serving(house_id: str, is_demo: bool) -> None:
            announce(listener, house_id, is_demo)
            if not settings.redis_url:
                log.warning("redis.unset", effect="Each worker has its own rate limits and live updates.")

        Supervisor(serve_here, listener).run(workers, on_serving)


def _serve_here(
    settings: "Settings", node: "NodeSettings", listener: socket, on_serving: Callable[[str, bool], None]
) -> None:
    from cutcard.http import server

    run(server.serve(settings, node, listener, on_serving))
