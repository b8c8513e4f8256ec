"""`cutcard play`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cutcard.cli.operator import DEFAULT_URL, Url

commands = typer.Typer()


@commands.command()
def play(
    table: Annotated[str, typer.Option(help="Where to sit, such as red-dog.")] = "three-card",
    currency: Annotated[str, typer.Option(help="What to bet in.")] = "USDT",
    ante: Annotated[str | None, typer.Option(help="By default, the table's minimum.")] = None,
    pair_plus: Annotated[str, typer.Option(help="The Pair Plus side bet.")] = "0",
    six_card: Annotated[str, typer.Option(help="The 6 Card Bonus side bet.")] = "0",
    auto: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Play N rounds by best strategy, then leave.")
    ] = None,
    url: Url = DEFAULT_URL,
    api_key: Annotated[
        str | None, typer.Option(envvar="CUTCARD_API_KEY", help="A demo house needs none.")
    ] = None,
    house_key: Annotated[
        Path | None, typer.Option(metavar="PEM", help="The key to pin. By default, the first one seen.")
    ] = None,
    journal: Annotated[
        Path, typer.Option(envvar="CUTCARD_JOURNAL", help="The folder for journals and pinned keys.")
    ] = Path("journal"),
    seal: Annotated[bool, typer.Option(help="Send the seed only after the house signs for the bet.")] = True,
    retries: Annotated[int, typer.Option(min=0, help="How often to repeat an unanswered request.")] = 6,
    acknowledge: Annotated[
        bool, typer.Option("--acknowledge", help="Go on after the stop that was last reported.")
    ] = False,
) -> None:
    """Play in the terminal, checking every deck, payout and balance."""
    from cutcard.client import Client
    from cutcard.terminal.visit import Visit, run

    connect = partial(Client, url, journal=journal, house_key=house_key, retries=retries)
    stakes = {"ante": ante, "pair_plus": pair_plus, "six_card": six_card}
    raise typer.Exit(run(Visit(connect, api_key, acknowledge, table, currency, stakes, seal, auto)))
