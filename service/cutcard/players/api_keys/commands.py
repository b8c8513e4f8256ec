"""`cutcard api-keys`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url, segment
from cutcard.players.commands import player_path

commands = typer.Typer(name="api-keys", help="Manage operators' and players' API keys.", no_args_is_help=True)

Owner = Annotated[str | None, typer.Option(help="A player's id. Leave it out for the operator's keys.")]


def _path(player: str | None) -> str:
    return "/v1/operator/keys" if player is None else player_path(player, "/keys")


@commands.command()
def add(
    scope: Annotated[
        list[str] | None, typer.Option(help="Once for each. A player gets all by default.")
    ] = None,
    name: str | None = None,
    player: Owner = None,
    revoke_others: Annotated[
        bool, typer.Option("--revoke-others", help="Revoke the player's other keys.")
    ] = False,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Make a key, and print its secret this once."""
    body = {"name": name, "scopes": scope or None, **({"revoke_others": True} if revoke_others else {})}
    Operator(url, keys_dir).show("POST", _path(player), body)


@commands.command("list")
def list_keys(
    player: Owner = None,
    cursor: str | None = None,
    limit: int = 100,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Print keys, newest first, without their secrets."""
    Operator(url, keys_dir).show("GET", _path(player), cursor=cursor, limit=limit)


@commands.command()
def revoke(
    key: Annotated[str, typer.Argument(help="The key's id, not its secret.")],
    player: Owner = None,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Stop a key, on every node at once."""
    Operator(url, keys_dir).show("POST", f"{_path(player)}/{segment(key)}/revoke")
