"""A table's exact odds, for people and as a PAR sheet: each outcome, its probability and its pay."""

import csv
import io
from collections.abc import Iterable, Iterator
from fractions import Fraction

from cutcard.tables.table import Table
from cutcard.watching.laws import Law, laws_of
from cutcard_verify.games.odds import describe_best_play
from cutcard_verify.protocol.encoding import Json, format_amount

_CSV_COLUMNS = ("table", "bet", "outcome", "ways", "out_of", "probability", "net_win", "contribution")


def par_sheet(table: Table) -> Json:
    return {
        "id": table.id,
        "rules": table.rules.game.document,
        "best_play": describe_best_play(table.rules.game),
        "bets": {bet: _bet_sheet(law) for bet, law in laws_of(table.rules).items()},
    }


def par_csv(tables: Iterable[Table]) -> str:
    """A probability is two whole numbers, since a spreadsheet would take a fraction for a date."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_CSV_COLUMNS)
    for table in tables:
        for bet, law in laws_of(table.rules).items():
            for label, chance, net in law.outcomes:
                figures = (f"{float(chance):.12f}", net, f"{float(chance * net):.12f}")
                writer.writerow((table.id, bet, label, chance.numerator, chance.denominator, *figures))
    return text.getvalue()


def summary(table: Table) -> Iterator[str]:
    yield table.id
    for bet, law in laws_of(table.rules).items():
        edge = f"{float(-law.mean):8.4%}  {_fraction(-law.mean)}"
        yield f"  {bet:<10} house edge {edge}{'  (favours the player)' if law.mean > 0 else ''}"
        yield from _cap_note(table, bet, law)
    yield f"  best play: {describe_best_play(table.rules.game)}"


def _cap_note(table: Table, bet: str, law: Law) -> Iterator[str]:
    """For the currency in which the cap costs most."""
    edges = []
    for currency, cap in law.caps.items():
        most = table.limits[currency][bet].most
        if most * law.outcomes[0].net > cap:
            edges.append((Fraction(-law.expected_win(most, currency), most), currency, most))
    if edges:
        edge, currency, most = max(edges)
        yield f"  {'':<10} the cap on winnings makes it {float(edge):.4%} at {format_amount(most)} {currency}"


def _bet_sheet(law: Law) -> Json:
    return {
        "house_edge": _fraction(-law.mean),
        "variance": _fraction(law.variance),
        "outcomes": [
            {"outcome": label, "probability": _fraction(chance), "net_win": net}
            for label, chance, net in law.outcomes
        ],
    }


def _fraction(value: Fraction) -> str:
    return f"{value.numerator}/{value.denominator}"
