"""`cutcard serve`."""

from typing import Annotated

import typer

from cutcard.base.errors import SetupError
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
    test_nets: Annotated[
        bool, typer.Option("--test-nets", help="Coins of test nets only, to rehearse with.")
    ] = False,
    workers: Annotated[
        int, typer.Option(min=1, max=256, help="Serving processes. More than one needs PostgreSQL.")
    ] = 1,
) -> None:
    """Run the service. The first start makes the store and the keys."""
    # Imported here, so that commands which only call the service start quickly.
    from cutcard.base.logs import configure_logs
    from cutcard.base.settings import Settings, read_settings
    from cutcard.http import server
    from cutcard.http.workers import supervise

    settings = read_settings(
        Settings,
        data_dir=data_dir,
        keys_dir=keys_dir,
        tables=tables,
        demo=demo or None,
        test_nets=test_nets or None,
    )
    if workers > 1 and not settings.database_url:
        raise SetupError("--workers needs CUTCARD_DATABASE_URL: SQLite takes one writer at a time.")
    configure_logs()
    with server.listen(host, port) as listener:
        if workers == 1:
            run(server.serve(settings, listener))
        else:
            supervise(settings, listener, workers)
