"""`cutcard adjustments`."""

from enum import StrEnum
from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url, segment

commands = typer.Typer(name="adjustments", help="Correct balances.", no_args_is_help=True)


class Direction(StrEnum):
    CREDIT = "credit"
    DEBIT = "debit"


@commands.command()
def add(
    player: Annotated[str, typer.Argument(help="The player's id.")],
    direction: Direction,
    amount: Annotated[str, typer.Argument(help="In whole coins, such as 0.5.")],
    currency: str,
    reason: Annotated[str, typer.Option(help="Why. The player sees it.")],
    reference: Annotated[str, typer.Option(help="Names the adjustment, so that a repeat changes nothing.")],
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Credit or debit a player."""
    body = {"direction": direction, "currency": currency, "amount": amount}
    body |= {"reason": reason, "reference": reference}
    Operator(url, keys_dir).show("POST", f"/v1/players/{segment(player)}/adjustments", body)


@commands.command("list")
def list_adjustments(
    player: str | None = None,
    cursor: str | None = None,
    limit: int = 100,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Print adjustments, newest first."""
    Operator(url, keys_dir).show("GET", "/v1/cashier/adjustments", player=player, cursor=cursor, limit=limit)
