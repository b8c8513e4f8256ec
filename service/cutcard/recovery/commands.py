"""`cutcard backup` and `cutcard restore`, which open the store themselves."""

from pathlib import Path
from typing import Annotated

import typer

from cutcard.base.errors import SetupError, UnavailableError
from cutcard.cli.local import DataDir, KeysDir, run
from cutcard.cli.output import print_json

commands = typer.Typer()


@commands.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The file to write. It must not exist.")],
    data_dir: DataDir = None,
) -> None:
    """Copy the store, of either kind, into one file, while it serves. The keys are not in it."""
    from cutcard.base.logs import configure_logs
    from cutcard.base.settings import Settings, read_settings
    from cutcard.recovery.backup import back_up

    configure_logs()
    try:
        print_json(run(back_up(read_settings(Settings, data_dir=data_dir), file)))
    except UnavailableError:
        raise SetupError("The store stopped answering, and no backup was written.") from None


@commands.command()
def restore(
    file: Annotated[Path | None, typer.Argument(help="A file that `cutcard backup` wrote.")] = None,
    in_place: Annotated[
        bool,
        typer.Option(
            "--in-place", help="Take no file: the store has lost commits in a recovery or failover."
        ),
    ] = False,
    new_key: Annotated[
        list[str] | None,
        typer.Option(
            metavar="signing|deck", help="Replace a key that is lost or leaked. May be given twice."
        ),
    ] = None,
    data_dir: DataDir = None,
    keys_dir: KeysDir = None,
) -> None:
    """Make a store from a backup, in a new epoch and frozen. Stop every node of the old store first."""
    from cutcard.base.logs import configure_logs
    from cutcard.base.settings import Settings, read_settings
    from cutcard.house.key_changes import KeyKind
    from cutcard.recovery import restore as restoring

    if (file is not None) == in_place:
        raise typer.BadParameter("Name a backup file, or give --in-place, and not both.")
    if not set(new_key or ()) <= set(KeyKind):
        raise typer.BadParameter("It is signing or deck.", param_hint="--new-key")
    configure_logs()
    settings = read_settings(Settings, data_dir=data_dir, keys_dir=keys_dir)
    kinds = [KeyKind(kind) for kind in new_key or ()]
    report = run(
        restoring.restore(settings, file, kinds) if file else restoring.restore_in_place(settings, kinds)
    )
    # The restore stands even if one of the two outputs cannot be written, so the other must say so.
    try:
        print_json(report)
    finally:
        typer.echo(
            "Restored, and frozen. Run `cutcard audit`, start a node, then `cutcard reconcile status`.",
            err=True,
        )
