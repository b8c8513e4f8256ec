"""`cutcard players`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url

commands = typer.Typer(name="players", help="Make and manage players.", no_args_is_help=True)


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
