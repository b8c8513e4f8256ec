"""`cutcard deposit`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url, segment

commands = typer.Typer()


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
