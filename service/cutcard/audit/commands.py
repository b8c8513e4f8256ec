"""`cutcard audit`."""

from typing import TYPE_CHECKING

import typer

from cutcard.base.errors import SetupError
from cutcard.cli.local import DataDir, KeysDir, run
from cutcard.cli.output import PrintedFindings

if TYPE_CHECKING:
    from cutcard.base.settings import Settings

commands = typer.Typer()


@commands.command()
def audit(data_dir: DataDir = None, keys_dir: KeysDir = None) -> None:
    """Recompute balances, holds and proof chains. Exit 0 where all is whole, else name what is not."""
    from cutcard.base.settings import Settings, read_settings

    findings = run(_audit(read_settings(Settings, data_dir=data_dir, keys_dir=keys_dir)))
    typer.echo(f"FAILED: {findings} findings." if findings else "The books and the chains are whole.")
    raise typer.Exit(1 if findings else 0)


async def _audit(settings: "Settings") -> int:
    from cutcard.audit.run import audit as run_checks
    from cutcard.house.keyring import Keyring
    from cutcard.store.connect import open_store
    from cutcard.store.migrate import require_current_schema

    findings = PrintedFindings()
    keys = Keyring(settings.keys_dir)
    async with open_store(settings, create=False) as store:
        await require_current_schema(store)
        if (signing_key := await store.value("SELECT signing_key FROM house")) is None:
            raise SetupError("The store holds no house. `cutcard serve` makes one.")
        keys.signing_key(signing_key)
        counts = await run_checks(store, keys, findings.report)
    typer.echo(f"Checked {', '.join(f'{count} {kind}' for kind, count in sorted(counts.items()))}.")
    return findings.count
