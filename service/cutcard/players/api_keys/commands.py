"""`cutcard api-keys` and `cutcard log`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands, segment
from cutcard.players.commands import player_path

commands = OperatorCommands()
api_keys = OperatorCommands(name="api-keys", help="Manage operators' and players' API keys.")
commands.add_typer(api_keys)

Owner = Annotated[str | None, typer.Option(help="A player's id. Leave it out for the operator's keys.")]


def _path(player: str | None) -> str:
    return "/v1/operator/keys" if player is None else player_path(player, "/keys")


@api_keys.command()
def add(
    operator: Operator,
    scope: Annotated[
        list[str] | None, typer.Option(help="Once for each. A player gets all by default.")
    ] = None,
    name: str | None = None,
    player: Owner = None,
    revoke_others: Annotated[
        bool, typer.Option("--revoke-others", help="Revoke the player's other keys.")
    ] = False,
) -> None:
    """Make a key, and print its secret this once."""
    body = {"name": name, "scopes": scope or None, **({"revoke_others": True} if revoke_others else {})}
    operator.show("POST", _path(player), body)


@api_keys.command("list")
def list_keys(operator: Operator, player: Owner = None, cursor: str | None = None, limit: int = 100) -> None:
    """Print keys, newest first, without their secrets."""
    operator.show("GET", _path(player), cursor=cursor, limit=limit)


@api_keys.command()
def revoke(
    operator: Operator,
    key: Annotated[str, typer.Argument(help="The key's id, not its secret.")],
    player: Owner = None,
) -> None:
    """Stop a key, on every node at once."""
    operator.show("POST", f"{_path(player)}/{segment(key)}/revoke")


@commands.command()
def log(
    operator: Operator,
    actor: Annotated[str | None, typer.Option(help="A key's id, or operator for the root key.")] = None,
    action: Annotated[str | None, typer.Option(help="Such as approve_withdrawal.")] = None,
    cursor: str | None = None,
    limit: int = 100,
) -> None:
    """Print the operator's acts, newest first."""
    operator.show("GET", "/v1/operator/log", actor=actor, action=action, cursor=cursor, limit=limit)
