"""`cutcard giveaways`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands, segment
from cutcard.promotions.rates.commands import warn_of_missing_rates

commands = OperatorCommands(name="giveaways", help="Create, follow and end daily giveaways.")

GiveawayId = Annotated[str, typer.Argument(metavar="GIVEAWAY", help="The giveaway's id.")]
DrawId = Annotated[str, typer.Argument(metavar="DRAW", help="The draw's id.")]


@commands.command()
def create(
    operator: Operator,
    name: str,
    currency: Annotated[str, typer.Argument(help="Of the prizes.")],
    prizes: Annotated[list[str], typer.Argument(help="Of each day, first place first, such as 250 100 50.")],
    reference: Annotated[str, typer.Option(help="Names the giveaway, so that a repeat makes no second one.")],
    start: Annotated[str | None, typer.Option(help="Such as 2026-01-31. By default, at once.")] = None,
    beacon: Annotated[
        bool | None, typer.Option(help="Mix in a drand round. By default, if the service has a relay.")
    ] = None,
) -> None:
    """Announce a giveaway, which is drawn and paid for every UTC day."""
    body = {"name": name, "start": start, "currency": currency, "prizes": prizes, "beacon": beacon}
    operator.show("POST", "/v1/giveaways", body | {"reference": reference})
    warn_of_missing_rates(operator)


@commands.command("list")
def list_giveaways(operator: Operator, cursor: str | None = None, limit: int = 20) -> None:
    """Print giveaways, the most recently made first."""
    operator.show("GET", "/v1/giveaways", cursor=cursor, limit=limit)


@commands.command()
def draws(
    operator: Operator,
    state: Annotated[str | None, typer.Option(help="open, frozen, drawn, cancelled or void.")] = None,
    cursor: str | None = None,
    limit: int = 20,
) -> None:
    """Print draws, the most recently opened first."""
    operator.show("GET", "/v1/draws", state=state, cursor=cursor, limit=limit)


@commands.command()
def export(operator: Operator, draw: DrawId) -> None:
    """Print a draw's file for cutcard-verify."""
    typer.echo(operator.send("GET", f"/v1/draws/{segment(draw)}/file").content, nl=False)


@commands.command()
def stop(operator: Operator, giveaway: GiveawayId) -> None:
    """Open no more days. Today's is still drawn."""
    operator.show("POST", f"/v1/giveaways/{segment(giveaway)}/stop")


@commands.command()
def cancel(operator: Operator, giveaway: GiveawayId) -> None:
    """Open no more days, and cancel each draw that is not frozen, today's included."""
    operator.show("POST", f"/v1/giveaways/{segment(giveaway)}/cancel")


@commands.command("cancel-draw")
def cancel_draw(operator: Operator, draw: DrawId) -> None:
    """Call off one day whose list is not frozen."""
    operator.show("POST", f"/v1/draws/{segment(draw)}/cancel")
