"""`cutcard referral`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands, segment

commands = OperatorCommands(name="referral", help="Referral terms and commission.")


@commands.command("set")
def set_terms(
    operator: Operator,
    share: Annotated[str, typer.Argument(help="From 0 to 1, such as 0.25.")],
    basis: Annotated[str, typer.Option(help="theoretical_win or counted.")] = "theoretical_win",
    player: Annotated[str | None, typer.Option(help="Only for this referrer, by id.")] = None,
) -> None:
    """Set the commission on rounds that settle from now on."""
    path = "/v1/referral/terms" if player is None else f"/v1/players/{segment(player)}/referral-terms"
    operator.show("POST", path, {"basis": basis, "share": share})


@commands.command()
def clear(operator: Operator, player: Annotated[str, typer.Argument(help="The referrer's id.")]) -> None:
    """Put a referrer back on the house's terms."""
    operator.show("POST", f"/v1/players/{segment(player)}/referral-terms/clear")


@commands.command()
def referrers(
    operator: Operator, player: str | None = None, cursor: str | None = None, limit: int = 100
) -> None:
    """Print the referrers who have terms of their own."""
    operator.show("GET", "/v1/referral/referrers", player=player, cursor=cursor, limit=limit)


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
