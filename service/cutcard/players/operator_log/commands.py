"""`cutcard log`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands

commands = OperatorCommands()


@commands.command()
def log(
    operator: Operator,
    actor: Annotated[str | None, typer.Option(help="A key's id, or operator for the root key.")] = None,
    action: Annotated[str | None, typer.Option(help="Such as approve_withdrawal.")] = None,
    cursor: str | None = None,
    limit: int = 100,
) -> None:
    """Print the operator's acts, newest first."""
    operator.show("GET", "/v1/operator/log", actor=actor, action=action, cursor=cursor, limit=limit)
