"""`cutcard liabilities`."""

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url

commands = typer.Typer()


@commands.command()
def liabilities(url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Print what the house owes its players in each currency."""
    Operator(url, keys_dir).show("GET", "/v1/reports/liabilities")
