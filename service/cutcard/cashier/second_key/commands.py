"""`cutcard second-key`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands, segment

commands = OperatorCommands(name="second-key", help="Make large approvals and credits take two keys.")
_PATH = "/v1/cashier/second-key"


@commands.command("set")
def set_amount(
    operator: Operator,
    amount: Annotated[str, typer.Argument(help="The most that one key may pass, in whole coins.")],
    currency: str,
) -> None:
    """Require a second key above an amount."""
    operator.show("POST", _PATH, {"currency": currency, "above": amount})


@commands.command()
def remove(operator: Operator, currency: str) -> None:
    """Let one key pass any amount of a currency."""
    operator.show("POST", _PATH, {"currency": currency, "above": None})


@commands.command("list")
def list_waiting(operator: Operator) -> None:
    """Print the amounts, and what waits for a second key."""
    operator.show("GET", _PATH)


@commands.command()
def dismiss(
    operator: Operator, approval: Annotated[str, typer.Argument(help="The id of what waits.")]
) -> None:
    """Drop an approval or a credit that waits."""
    operator.show("POST", f"{_PATH}/{segment(approval)}/dismiss")
