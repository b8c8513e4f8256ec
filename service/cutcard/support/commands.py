"""`cutcard search` and `cutcard status`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands

commands = OperatorCommands()


@commands.command()
def search(
    operator: Operator,
    text: Annotated[str, typer.Argument(help="An id, reference, address or transaction, or part of a name.")],
) -> None:
    """Find a player, a round, a deposit or a withdrawal."""
    operator.show("GET", "/v1/search", q=text)


@commands.command()
def status(operator: Operator) -> None:
    """Print what needs a person."""
    operator.show("GET", "/v1/status")
