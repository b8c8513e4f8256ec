"""Gathers the commands, and turns every expected failure into one line and an exit status."""

import io
import sys
from typing import Annotated

import typer

from cutcard.base.errors import RefusedError, SetupError
from cutcard.cli.help_groups import GroupedCommands
from cutcard.cli.output import printable
from cutcard.subjects import edge_modules
from cutcard_verify import __version__
from cutcard_verify.command.terminal import buffer_stdout, silence_stdout


def _print_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"cutcard {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Provably fair Three Card Poker and Red Dog."""


def create_command() -> typer.Typer:
    # Typer's own tracebacks can show local variables, which here include keys.
    root = typer.Typer(
        name="cutcard",
        cls=GroupedCommands,
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for module in edge_modules("commands").values():
        root.add_typer(module.commands)
    return root


def main() -> None:
    buffer_stdout()
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would write files and pipes in a code page.
    try:
        create_command()()
    except (SetupError, RefusedError) as error:
        typer.echo(f"cutcard: {printable(str(error))}", err=True)
        raise SystemExit(1) from None
    except OSError as error:
        silence_stdout()
        typer.echo(f"cutcard: Could not finish: {printable(str(error))}", err=True)
        raise SystemExit(1) from None
