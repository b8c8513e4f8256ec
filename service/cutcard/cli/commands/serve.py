"""`cutcard serve`."""

from typing import Annotated

import typer

from cutcard.cli.local import DataDir, KeysDir, TablesFile, run

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    data_dir: DataDir = None,
    keys_dir: KeysDir = None,
    tables: TablesFile = None,
    demo: Annotated[bool, typer.Option("--demo", help="Play money: anyone may sign up.")] = False,
) -> None:
    """Run the service. The first start makes the store and the keys."""
    # Imported here, so that commands which only call the service start quickly.
    from cutcard.api import server
    from cutcard.settings import Settings, read_settings

    settings = read_settings(Settings, data_dir=data_dir, keys_dir=keys_dir, tables=tables, demo=demo or None)
    run(server.serve(settings, host, port))
