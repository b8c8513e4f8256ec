"""Gathers the commands, and turns every expected failure into one line and an exit status."""

import pkgutil
from importlib import import_module

import typer

from cutcard.cli import commands
from cutcard.cli.output import printable
from cutcard.errors import RefusedError, SetupError
from cutcard_verify.command.terminal import buffer_stdout, silence_stdout


def create_command() -> typer.Typer:
    # Typer's own tracebacks can show local variables, which here include keys.
    root = typer.Typer(
        name="cutcard",
        help="Provably fair Three Card Poker and Red Dog.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
        root.add_typer(import_module(module.name).commands)
    return root


def main() -> None:
    buffer_stdout()
    try:
        create_command()()
    except (SetupError, RefusedError) as error:
        typer.echo(f"cutcard: {printable(str(error))}", err=True)
        raise SystemExit(1) from None
    except OSError as error:
        silence_stdout()
        typer.echo(f"cutcard: Could not finish: {printable(str(error))}", err=True)
        raise SystemExit(1) from None
