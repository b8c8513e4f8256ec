"""A table's exact odds, for people and as a PAR sheet: each outcome, its probability and its pay."""

import csv
import io
from collections.abc import Iterable, Iterator
from fractions import Fraction

from cutcard.house.tables.table import Table
from cutcard.monitoring.distributions import Distribution, distributions_of
from cutcard_verify.games.odds import describe_best_play
from cutcard_verify.protocol.encoding import Json, format_amount

_CSV_COLUMNS = ("table", "bet", "outcome", "ways", "out_of", "probability", "net_win", "contribution")


def par_sheet(table: Table) -> Json:
    return {
        "id": table.id,
        "rules": table.rules.game.document,
        "best_play": describe_best_play(table.rules.game),
        "bets": {
            bet: _bet_sheet(distribution) for bet, distribution in distributions_of(table.rules).items()
        },
    }


def par_csv(tables: Iterable[Table]) -> str:
    """A probability is two whole numbers, since a spreadsheet would take a fraction for a date."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_CSV_COLUMNS)
    for table in tables:
        for bet, distribution in distributions_of(table.rules).items():
            for label, chance, net in distribution.outcomes:
                figures = (f"{float(chance):.12f}", net, f"{float(chance * net):.12f}")
                writer.writerow((table.id, bet, label, chance.numerator, chance.denominator, *figures))
    return text.getvalue()


def summary(table: Table) -> Iterator[str]:
    yield table.id
    for bet, distribution in distributions_of(table.rules).items():
        edge = f"{float(-distribution.mean):8.4%}  {_fraction(-distribution.mean)}"
        yield f"  {bet:<10} house edge {edge}{'  (favours the player)' if distribution.mean > 0 else ''}"
        yield from _cap_note(table, bet, distribution)
    yield f"  best play: {describe_best_play(table.rules.game)}"


def _cap_note(table: Table, bet: str, distribution: Distribution) -> Iterator[str]:
    """For the currency in which the cap costs most."""
    edges = []
    for currency, cap in distribution.caps.items():
        most = table.limits[currency][bet].most
        if most * distribution.outcomes[0].net > cap:
            edges.append((Fraction(-distribution.expected_win(most, currency), most), currency, most))
    if edges:
        edge, currency, most = max(edges)
        yield f"  {'':<10} the cap on winnings makes it {float(edge):.4%} at {format_amount(most)} {currency}"


def _bet_sheet(distribution: Distribution) -> Json:
    return {
        "house_edge": _fraction(-distribution.mean),
        "variance": _fraction(distribution.variance),
        "outcomes": [
            {"outcome": label, "probability": _fraction(chance), "net_win": net}
            for label, chance, net in distribution.outcomes
        ],
    }


def _fraction(value: Fraction) -> str:
    return f"{value.numerator}/{value.denominator}"
