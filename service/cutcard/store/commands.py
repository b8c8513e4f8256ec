"""`cutcard migrate` and `cutcard move`."""

import typer

from cutcard.base.errors import SetupError, UnavailableError
from cutcard.cli.local import DataDir, KeysDir, run
from cutcard.cli.output import PrintedFindings

commands = typer.Typer()


@commands.command()
def migrate(data_dir: DataDir = None) -> None:
    """Upgrade the store to this program's schema. Stop every node first, and take a backup."""
    from cutcard.base.settings import Settings, read_settings
    from cutcard.store.connect import open_store
    from cutcard.store.migrate import MIGRATIONS
    from cutcard.store.migrate import migrate as migrate_store

    async def upgrade() -> int:
        async with open_store(read_settings(Settings, data_dir=data_dir), create=False) as store:
            return await migrate_store(store)

    found = run(upgrade())
    if found == len(MIGRATIONS):
        typer.echo(f"The store already has schema version {found}.")
    else:
        typer.echo(f"Upgraded the store from schema version {found} to {len(MIGRATIONS)}.")


@commands.command()
def move(data_dir: DataDir = None, keys_dir: KeysDir = None) -> None:
    """Move the SQLite store to the empty database in CUTCARD_DATABASE_URL. Safe to run again.

    Until it has finished, it may be pointed at another empty database instead.
    """
    from cutcard.audit.run import audit
    from cutcard.base.settings import Settings, read_settings
    from cutcard.house.keyring import Keyring
    from cutcard.store.base import Store
    from cutcard.store.connect import open_postgres, open_sqlite
    from cutcard.store.move import move as move_store

    settings = read_settings(Settings, data_dir=data_dir, keys_dir=keys_dir)

    async def require_whole(store: Store) -> None:
        findings, keys = PrintedFindings(), Keyring(settings.keys_dir)
        keys.signing_key(await store.value("SELECT signing_key FROM house"))
        keys.deck_key(await store.value("SELECT deck_key FROM house"))
        await audit(store, keys, findings.report)
        if findings.count:
            raise SetupError(f"The audit has {findings.count} findings, so the move has stopped.")

    async def open_and_move() -> None:
        if settings.database_url is None:
            raise SetupError("Set CUTCARD_DATABASE_URL to the empty PostgreSQL database to move to.")
        async with (
            open_sqlite(settings.data_dir, create=False) as source,
            open_postgres(settings.database_url, settings.database_connections) as target,
        ):
            await move_store(source, target, require_whole, typer.echo)

    try:
        run(open_and_move())
    except UnavailableError:
        raise SetupError("A store stopped answering. Run `cutcard move` again.") from None
    typer.echo("The store has moved. Start nodes with this CUTCARD_DATABASE_URL and the same keys.")
