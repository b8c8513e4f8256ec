"""The step of a migration that fills `house_totals` from the daily totals that a store has already."""

from collections import defaultdict
from itertools import product

from cutcard.store.base import Transaction


async def sum_stored_totals(transaction: Transaction) -> None:
    for (day,) in await transaction.rows("SELECT DISTINCT day FROM daily_totals"):
        players, figures = defaultdict(set), defaultdict(list)
        for row in await transaction.rows("SELECT * FROM daily_totals WHERE day = ?", day):
            numbers = [int(number) for number in row["figures"].split()]
            for key in product([day], [row["table_id"], ""], [row["currency"], ""]):
                players[key].add(row["player"])
                figures[key].append(numbers)
        await transaction.write_many(
            "INSERT INTO house_totals (day, table_id, currency, players, figures) VALUES (?, ?, ?, ?, ?)",
            [(*key, len(players[key]), _summed(figures[key])) for key in figures],
        )


def _summed(rows: list[list[int]]) -> str:
    return " ".join(str(sum(column)) for column in zip(*rows, strict=True))
