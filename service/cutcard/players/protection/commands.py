"""`cutcard limits`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url
from cutcard.players.commands import Player, player_path

commands = typer.Typer(name="limits", help="Limit a player's play, or exclude them.", no_args_is_help=True)

Kind = Annotated[str, typer.Argument(help="wager, loss or deposit.")]
Period = Annotated[str, typer.Argument(help="day, week or month.")]
Days = Annotated[int | None, typer.Option(help="How long, from now.")]
Until = Annotated[str | None, typer.Option(help="When it ends, such as 2027-01-01T00:00:00Z.")]


@commands.command()
def show(player: Player, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Print a player's limits, their usage, and any exclusion."""
    Operator(url, keys_dir).show("GET", player_path(player, "/limits"))


@commands.command("set")
def set_limit(
    player: Player,
    kind: Kind,
    period: Period,
    amount: str,
    currency: str,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Set the operator's limit on a player. A looser one waits 24 hours."""
    body = {"kind": kind, "period": period, "amount": amount, "currency": currency}
    Operator(url, keys_dir).show("POST", player_path(player, "/limits"), body)


@commands.command()
def remove(
    player: Player,
    kind: Kind,
    period: Period,
    currency: str,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Remove the operator's limit, after 24 hours."""
    body = {"kind": kind, "period": period, "currency": currency}
    Operator(url, keys_dir).show("POST", player_path(player, "/limits/remove"), body)


@commands.command()
def pace(player: Player, seconds: int, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Set the least time between a player's rounds. 0 removes it, after 24 hours."""
    Operator(url, keys_dir).show("POST", player_path(player, "/pace"), {"seconds": seconds})


@commands.command()
def cool_off(
    player: Player, days: Days = None, until: Until = None, url: Url = DEFAULT_URL, keys_dir: KeysDir = None
) -> None:
    """Start a cool-off, which nobody can shorten."""
    Operator(url, keys_dir).show("POST", player_path(player, "/cool-off"), {"days": days, "until": until})


@commands.command()
def exclude(
    player: Player,
    days: Days = None,
    until: Until = None,
    permanent: Annotated[bool, typer.Option("--permanent", help="For good.")] = False,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Start a self-exclusion, which nobody can shorten."""
    body = {"days": days, "until": until, "permanent": permanent}
    Operator(url, keys_dir).show("POST", player_path(player, "/self-exclusion"), body)
