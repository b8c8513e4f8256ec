"""`cutcard play` and `cutcard relay`."""

from pathlib import Path
from typing import Annotated

import typer

from cutcard.cli.operator import DEFAULT_URL, Url

commands = typer.Typer()
Retries = Annotated[int, typer.Option(min=0, help="How often to repeat an unanswered request.")]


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
        str | None, typer.Option(envvar="CUTCARD_API_KEY", help="For an account with no phrase.")
    ] = None,
    phrase_file: Annotated[
        Path | None,
        typer.Option(
            envvar="CUTCARD_PHRASE_FILE",
            help="A file of your 12 words. A sign-up uses it too, in place of a new phrase.",
        ),
    ] = None,
    play_secret: Annotated[
        str | None, typer.Option(envvar="CUTCARD_PLAY_SECRET", help="Plays, and cannot withdraw.")
    ] = None,
    sign_up: Annotated[bool, typer.Option("--sign-up", help="Make a phrase and an account.")] = False,
    invitation: Annotated[
        str | None,
        typer.Option(metavar="LINK", help="Sign up, or replace a lost phrase, with the operator's link."),
    ] = None,
    referrer: Annotated[str | None, typer.Option(metavar="CODE", help="A referral code, at sign-up.")] = None,
    take_up_phrase: Annotated[
        bool, typer.Option("--take-up-phrase", help="Give the API key's account a phrase, for good.")
    ] = False,
    house_key: Annotated[
        Path | None, typer.Option(metavar="PEM", help="The key to pin. By default, the first one seen.")
    ] = None,
    journal: Annotated[
        Path, typer.Option(envvar="CUTCARD_JOURNAL", help="The folder for journals and pinned keys.")
    ] = Path("journal"),
    seal: Annotated[
        bool,
        typer.Option(
            help="Send the seed only after the house signs for the bet. Without this, the house sees the "
            "outcome before it takes the bet. A signed bet is always sealed."
        ),
    ] = True,
    retries: Retries = 6,
    acknowledge: Annotated[
        bool,
        typer.Option("--acknowledge", help="Go on after the last stop, or start afresh at a remade demo."),
    ] = False,
    evidence: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save your signed ledger and proofs, then leave.")
    ] = None,
) -> None:
    """Play in the terminal, checking every deck, payout and balance.

    Exit status: 0 done; 1 an error; 2 a wrong call; 3 the house cheated; 4 a surprise; 130 Ctrl-C.
    """
    from cutcard.terminal.joining import Entrance
    from cutcard.terminal.visit import Visit, run

    if take_up_phrase and (sign_up or invitation):
        raise typer.BadParameter(
            "it is for an account that exists, and not for a sign-up", param_hint="--take-up-phrase"
        )
    entrance = Entrance(
        url=url,
        journal=journal,
        house_key=house_key,
        retries=retries,
        api_key=api_key,
        play_secret=play_secret,
        phrase_file=phrase_file,
        sign_up=sign_up,
        invitation=invitation,
        referrer=referrer,
        take_up_phrase=take_up_phrase,
    )
    stakes = {"ante": ante, "pair_plus": pair_plus, "six_card": six_card}
    raise typer.Exit(run(Visit(entrance, acknowledge, table, currency, stakes, seal, auto, evidence)))


@commands.command()
def relay(
    file: Annotated[Path, typer.Argument(help="A player's evidence, with its relay line.")],
    url: Annotated[str | None, typer.Option(help="The house. By default, the address in the file.")] = None,
    house_key: Annotated[
        Path | None, typer.Option(metavar="PEM", help="The key to check with. By default, the house's own.")
    ] = None,
    save: Annotated[Path | None, typer.Option(help="A new file for the round's proof.")] = None,
    retries: Retries = 6,
) -> None:
    """Hand in a stalled round's seed and decision, and say what the house did."""
    from cutcard.terminal.relay import run

    raise typer.Exit(run(file, url, house_key, save, retries))
