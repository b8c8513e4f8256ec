"""`cutcard open`, `cutcard close` and `cutcard rounds`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url, segment

commands = typer.Typer()
rounds = typer.Typer(
    name="rounds", help="List rounds, and correct them after a malfunction.", no_args_is_help=True
)
commands.add_typer(rounds)

Table = Annotated[str | None, typer.Argument(help="A table's id. Leave it out for the whole house.")]
RoundId = Annotated[str, typer.Argument(metavar="ROUND", help="The round's id.")]
Reason = Annotated[str, typer.Option(help="Why. The player sees it.")]


def _path(table: str | None) -> str:
    return "/v1/house" if table is None else f"/v1/tables/{segment(table)}"


@commands.command()
def close(table: Table = None, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Stop new bets. Sealed and dealt rounds still finish."""
    Operator(url, keys_dir).show("POST", f"{_path(table)}/close")


@commands.command("open")
def reopen(table: Table = None, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Take bets again."""
    Operator(url, keys_dir).show("POST", f"{_path(table)}/open")


@rounds.command("list")
def list_rounds(
    player: str, cursor: str | None = None, limit: int = 10, url: Url = DEFAULT_URL, keys_dir: KeysDir = None
) -> None:
    """Print a player's rounds, newest first."""
    Operator(url, keys_dir).show("GET", f"/v1/players/{segment(player)}/rounds", cursor=cursor, limit=limit)


@rounds.command()
def void(round_id: RoundId, reason: Reason, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """End an unfinished round, and return every stake."""
    Operator(url, keys_dir).show("POST", f"/v1/rounds/{segment(round_id)}/void", {"reason": reason})


@rounds.command()
def reverse(round_id: RoundId, reason: Reason, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Undo a settled round's stakes and returns."""
    Operator(url, keys_dir).show("POST", f"/v1/rounds/{segment(round_id)}/reverse", {"reason": reason})
