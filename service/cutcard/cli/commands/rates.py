"""`cutcard rates`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url

commands = typer.Typer(name="rates", help="The USD rates that promotions count by.", no_args_is_help=True)


@commands.command("set")
def set_rates(
    rates: Annotated[list[str], typer.Argument(help="US dollars for one coin, such as BTC=60000 USDT=1.")],
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Set rates from now on. A currency's first rate also values the rounds that waited for it."""
    given = {currency: rate for currency, _, rate in (pair.partition("=") for pair in rates)}
    if len(given) < len(rates) or not all(given.values()):
        raise typer.BadParameter("give each currency once, as in BTC=60000")
    Operator(url, keys_dir).show("POST", "/v1/rates", {"rates": given})


@commands.command("list")
def list_rates(url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Print each currency's newest rate, and the currencies that have none."""
    Operator(url, keys_dir).show("GET", "/v1/rates")


@commands.command()
def history(
    currency: str | None = None,
    cursor: str | None = None,
    limit: int = 100,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Print the rates that there have been, newest first."""
    Operator(url, keys_dir).show("GET", "/v1/rates/history", currency=currency, cursor=cursor, limit=limit)
