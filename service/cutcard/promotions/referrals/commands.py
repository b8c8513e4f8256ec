"""`cutcard referral`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url

commands = typer.Typer(name="referral", help="Referral terms and commission.", no_args_is_help=True)


@commands.command("set")
def set_terms(
    share: Annotated[str, typer.Argument(help="From 0 to 1, such as 0.25.")],
    basis: Annotated[str, typer.Option(help="theoretical_win or counted.")] = "theoretical_win",
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Set the commission on rounds that settle from now on."""
    Operator(url, keys_dir).show("POST", "/v1/referral/terms", {"basis": basis, "share": share})


@commands.command()
def terms(
    cursor: str | None = None, limit: int = 20, url: Url = DEFAULT_URL, keys_dir: KeysDir = None
) -> None:
    """Print the terms that there have been, newest first."""
    Operator(url, keys_dir).show("GET", "/v1/referral/terms", cursor=cursor, limit=limit)


@commands.command()
def commissions(
    player: str | None = None,
    cursor: str | None = None,
    limit: int = 100,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Print what referrers have accrued and claimed."""
    Operator(url, keys_dir).show("GET", "/v1/referral/commissions", player=player, cursor=cursor, limit=limit)
