"""`cutcard odds` and `cutcard shuffles`, which need no store, keys or service."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cutcard.base.errors import SetupError
from cutcard.cli.local import TablesFile

if TYPE_CHECKING:
    from cutcard.house.tables.table import Table

commands = typer.Typer()


@commands.command()
def odds(
    table: Annotated[str | None, typer.Argument(help="A table's id. Leave it out for all.")] = None,
    par: Annotated[
        Literal["csv", "json"] | None,
        typer.Option(
            case_sensitive=False, help="Write the PAR sheet: each outcome, its probability and pay."
        ),
    ] = None,
    tables: TablesFile = None,
) -> None:
    """Print each bet's exact house edge, and best play."""
    from cutcard.monitoring.odds.par_sheet import par_csv, par_sheet, summary

    chosen = _tables(tables, table)
    if par == "csv":
        typer.echo(par_csv(chosen), nl=False)
    elif par == "json":
        typer.echo(json.dumps({"tables": [par_sheet(each) for each in chosen]}, indent=2))
    else:
        typer.echo("\n\n".join("\n".join(summary(each)) for each in chosen))


@commands.command()
def shuffles(
    count: Annotated[int, typer.Argument(min=1, help="How many decks.")],
    table: Annotated[str, typer.Option(help="Whose cards to shuffle.")] = "three-card",
    client_seed: Annotated[str | None, typer.Option(help="Cut every deck with this seed.")] = None,
    form: Annotated[
        Literal["text", "json"],
        typer.Option(
            "--format", case_sensitive=False, help="json adds the salt, the hash and the uncut deck."
        ),
    ] = "text",
    tables: TablesFile = None,
) -> None:
    """Write fresh decks from the dealer's own shuffle, one a line in dealing order, for a test lab."""
    from cutcard.dealer.decks import Deck
    from cutcard_verify.protocol.cut import check_seed

    try:
        if client_seed is not None:
            check_seed(client_seed)
    except ValueError as error:
        raise SetupError(f"--client-seed: {error}.") from None
    cards = _tables(tables, table)[0].rules.game.deck
    for _ in range(count):
        deck = Deck.shuffle(cards)
        line = " ".join(deck.cut(client_seed))
        if form == "json":
            committed = {"salt": deck.salt, "deck": deck.text, "deck_hash": deck.hash}
            line = json.dumps({**committed, "client_seed": client_seed, "order": line})
        sys.stdout.write(line + "\n")
    sys.stdout.flush()


def _tables(file: Path | None, table: str | None) -> list["Table"]:
    from cutcard.base.settings import Settings, read_settings
    from cutcard.house.tables.configuration import configured_tables

    configured = configured_tables(read_settings(Settings, tables=file).tables)
    if table is None:
        return list(configured.values())
    if table not in configured:
        raise SetupError(f"There is no table {table!r}. The tables are {', '.join(configured)}.")
    return [configured[table]]
