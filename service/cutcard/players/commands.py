"""`cutcard players`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url, segment

commands = typer.Typer(name="players", help="Make and manage players.", no_args_is_help=True)

Player = Annotated[str, typer.Argument(help="The player's id.")]
Reason = Annotated[str, typer.Option(help="Why. The player sees it.")]


def player_path(player: str, rest: str = "") -> str:
    return f"/v1/players/{segment(player)}{rest}"


@commands.command()
def add(
    name: Annotated[str | None, typer.Argument(help="A name for your own use.")] = None,
    referrer: Annotated[str | None, typer.Option(help="Another player's id or referral code.")] = None,
    reference: Annotated[str | None, typer.Option(help="Your own id, which makes a repeat safe.")] = None,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Make a player, and print their id and API key."""
    body = {"name": name, "referrer": referrer, "reference": reference}
    Operator(url, keys_dir).show("POST", "/v1/players", body)


@commands.command()
def search(
    text: Annotated[str | None, typer.Argument(help="An id or code, or part of a name or reference.")] = None,
    state: Annotated[str | None, typer.Option(help="active, suspended or closed.")] = None,
    cursor: str | None = None,
    limit: int = 100,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Print players, newest first."""
    Operator(url, keys_dir).show("GET", "/v1/players", search=text, state=state, cursor=cursor, limit=limit)


@commands.command()
def show(player: Player, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Print one account, with its balances."""
    Operator(url, keys_dir).show("GET", player_path(player))


@commands.command()
def suspend(player: Player, reason: Reason, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Stop a player's bets and withdrawals for now."""
    Operator(url, keys_dir).show("POST", player_path(player, "/suspend"), {"reason": reason})


@commands.command()
def reinstate(player: Player, reason: Reason, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """End a suspension."""
    Operator(url, keys_dir).show("POST", player_path(player, "/reinstate"), {"reason": reason})


@commands.command()
def close(player: Player, reason: Reason, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Stop a player's bets for good. They can still withdraw."""
    Operator(url, keys_dir).show("POST", player_path(player, "/close"), {"reason": reason})
