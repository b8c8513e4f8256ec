"""`cutcard promotions`."""

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url

commands = typer.Typer(name="promotions", help="The state of counting, and prizes.", no_args_is_help=True)


@commands.command()
def status(url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Print how far counting has got, and which rounds wait for a rate."""
    Operator(url, keys_dir).show("GET", "/v1/promotions/status")


@commands.command()
def prizes(
    player: str | None = None,
    cursor: str | None = None,
    limit: int = 100,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Print the prizes of races and giveaways, newest first."""
    Operator(url, keys_dir).show("GET", "/v1/prizes", player=player, cursor=cursor, limit=limit)
