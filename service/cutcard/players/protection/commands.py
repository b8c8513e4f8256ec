"""`cutcard limits`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands
from cutcard.players.commands import Player, player_path

commands = OperatorCommands(name="limits", help="Limit a player's play, or exclude them.")

Kind = Annotated[str, typer.Argument(help="wager, loss or deposit.")]
Period = Annotated[str, typer.Argument(help="day, week or month.")]
Days = Annotated[int | None, typer.Option(help="How long, from now.")]
Until = Annotated[str | None, typer.Option(help="When it ends, such as 2027-01-01T00:00:00Z.")]


@commands.command()
def show(operator: Operator, player: Player) -> None:
    """Print a player's limits, their usage, and any exclusion."""
    operator.show("GET", player_path(player, "/limits"))


@commands.command("set")
def set_limit(
    operator: Operator, player: Player, kind: Kind, period: Period, amount: str, currency: str
) -> None:
    """Set the operator's limit on a player. A looser one waits 24 hours."""
    body = {"kind": kind, "period": period, "amount": amount, "currency": currency}
    operator.show("POST", player_path(player, "/limits"), body)


@commands.command()
def remove(operator: Operator, player: Player, kind: Kind, period: Period, currency: str) -> None:
    """Remove the operator's limit, after 24 hours."""
    body = {"kind": kind, "period": period, "currency": currency}
    operator.show("POST", player_path(player, "/limits/remove"), body)


@commands.command()
def pace(operator: Operator, player: Player, seconds: int) -> None:
    """Set the least time between a player's rounds. 0 removes it, after 24 hours."""
    operator.show("POST", player_path(player, "/pace"), {"seconds": seconds})


@commands.command()
def cool_off(operator: Operator, player: Player, days: Days = None, until: Until = None) -> None:
    """Start a cool-off, which nobody can shorten."""
    operator.show("POST", player_path(player, "/cool-off"), {"days": days, "until": until})


@commands.command()
def exclude(
    operator: Operator,
    player: Player,
    days: Days = None,
    until: Until = None,
    permanent: Annotated[bool, typer.Option("--permanent", help="For good.")] = False,
) -> None:
    """Start a self-exclusion, which nobody can shorten."""
    body = {"days": days, "until": until, "permanent": permanent}
    operator.show("POST", player_path(player, "/self-exclusion"), body)
