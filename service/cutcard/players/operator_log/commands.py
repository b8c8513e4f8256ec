"""`cutcard log`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url

commands = typer.Typer()


@commands.command()
def log(
    actor: Annotated[str | None, typer.Option(help="A key's id, or operator for the root key.")] = None,
    action: Annotated[str | None, typer.Option(help="Such as approve_withdrawal.")] = None,
    cursor: str | None = None,
    limit: int = 100,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Print the operator's acts, newest first."""
    Operator(url, keys_dir).show(
        "GET", "/v1/operator/log", actor=actor, action=action, cursor=cursor, limit=limit
    )
