"""`cutcard adjustments`."""

from enum import StrEnum
from typing import Annotated

import typer

from cutcard.cli.operator import AsCsv, From, Operator, OperatorCommands, To, segment

commands = OperatorCommands(name="adjustments", help="Correct balances.")


class Direction(StrEnum):
    CREDIT = "credit"
    DEBIT = "debit"


@commands.command()
def add(
    operator: Operator,
    player: Annotated[str, typer.Argument(help="The player's id.")],
    direction: Direction,
    amount: Annotated[str, typer.Argument(help="In whole coins, such as 0.5.")],
    currency: str,
    reason: Annotated[str, typer.Option(help="Why. The player sees it.")],
    reference: Annotated[str, typer.Option(help="Names the adjustment, so that a repeat changes nothing.")],
    repays_debt: Annotated[bool, typer.Option("--repays-debt", help="Set a debit against a debt.")] = False,
) -> None:
    """Credit or debit a player."""
    body = {"repays_debt": repays_debt, "direction": direction, "currency": currency, "amount": amount}
    body |= {"reason": reason, "reference": reference}
    operator.show("POST", f"/v1/players/{segment(player)}/adjustments", body)


@commands.command("list")
def list_adjustments(
    operator: Operator,
    player: str | None = None,
    currency: str | None = None,
    start: From = None,
    end: To = None,
    cursor: str | None = None,
    limit: int = 100,
    as_csv: AsCsv = False,
) -> None:
    """Print adjustments, newest first."""
    filters = {"player": player}
    filters |= {"currency": currency, "from": start, "to": end}
    operator.show_list("/v1/cashier/adjustments", filters, cursor, limit, as_csv)
