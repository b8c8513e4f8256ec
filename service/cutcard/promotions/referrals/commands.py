"""`cutcard referral`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands

commands = OperatorCommands(name="referral", help="Referral terms and commission.")


@commands.command("set")
def set_terms(
    operator: Operator,
    share: Annotated[str, typer.Argument(help="From 0 to 1, such as 0.25.")],
    basis: Annotated[str, typer.Option(help="theoretical_win or counted.")] = "theoretical_win",
) -> None:
    """Set the commission on rounds that settle from now on."""
    operator.show("POST", "/v1/referral/terms", {"basis": basis, "share": share})


@commands.command()
def terms(operator: Operator, cursor: str | None = None, limit: int = 20) -> None:
    """Print the terms that there have been, newest first."""
    operator.show("GET", "/v1/referral/terms", cursor=cursor, limit=limit)


@commands.command()
def commissions(
    operator: Operator, player: str | None = None, cursor: str | None = None, limit: int = 100
) -> None:
    """Print what referrers have accrued and claimed."""
    operator.show("GET", "/v1/referral/commissions", player=player, cursor=cursor, limit=limit)
