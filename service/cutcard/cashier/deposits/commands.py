"""`cutcard deposit` and `cutcard deposits`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url, segment

commands = typer.Typer()
deposits = typer.Typer(name="deposits", help="List and reverse deposits.", no_args_is_help=True)
commands.add_typer(deposits)


@commands.command()
def deposit(
    player: Annotated[str, typer.Argument(help="The player's id.")],
    amount: Annotated[str, typer.Argument(help="In whole coins, such as 0.5.")],
    currency: str,
    reference: Annotated[str, typer.Option(help="Names the payment, so that a repeat credits nothing.")],
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Credit money that has arrived."""
    body = {"currency": currency, "amount": amount, "reference": reference}
    Operator(url, keys_dir).show("POST", f"/v1/players/{segment(player)}/deposits", body)


@deposits.command("list")
def list_deposits(
    player: str | None = None,
    reference: str | None = None,
    cursor: str | None = None,
    limit: int = 100,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Print deposits, newest first."""
    Operator(url, keys_dir).show(
        "GET", "/v1/cashier/deposits", player=player, reference=reference, cursor=cursor, limit=limit
    )


@deposits.command()
def reverse(
    deposit_id: Annotated[str, typer.Argument(metavar="DEPOSIT", help="The deposit's id.")],
    reason: Annotated[str, typer.Option(help="Why. The player sees it.")],
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Take back a deposit whose payment was undone."""
    Operator(url, keys_dir).show("POST", f"/v1/deposits/{segment(deposit_id)}/reverse", {"reason": reason})
