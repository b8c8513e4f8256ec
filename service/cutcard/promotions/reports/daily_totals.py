"""Totals by day of settlement, player, table and currency, and the same over all players."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Self

from cutcard.promotions.lookup import Key, rows_by_key
from cutcard.store.base import Transaction
from cutcard_verify.protocol.encoding import format_time

_PLAYERS_AT_ONCE = 50


@dataclass(slots=True)
class Figures:
    """Of settled rounds, less the reversed ones. The store holds these members in this order."""

    rounds: int = 0
    reversed: int = 0
    waiting: int = 0
    """Rounds that `usd` lacks, for want of a rate."""
    staked: int = 0
    returned: int = 0
    counted: int = 0
    theoretical_win: int = 0
    usd: int = 0
    """An unrounded amount."""

    @classmethod
    def load(cls, stored: str) -> Self:
        return cls(*map(int, stored.split()))

    def dump(self) -> str:
        return " ".join(str(getattr(self, name)) for name in self.__slots__)

    def add(self, other: "Figures") -> None:
        for name in self.__slots__:
            setattr(self, name, getattr(self, name) + getattr(other, name))


def day_of(time: int) -> str:
    return format_time(time).partition("T")[0]


async def add_figures(transaction: Transaction, changes: Mapping[Key, Figures]) -> None:
    """The keys are a day, a player, a table and a currency. This alters `changes`, into the new totals."""
    columns = ("day", "player", "table_id", "currency")
    stored = await rows_by_key(transaction, "daily_totals", columns, changes)
    new_players = await _new_players(transaction, changes.keys() - stored.keys())
    await _add_to_house_totals(transaction, changes, new_players)
    for key, row in stored.items():
        changes[key].add(Figures.load(row["figures"]))
    await transaction.write_many(
        "INSERT INTO daily_totals (day, player, table_id, currency, figures) VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT (day, player, table_id, currency) DO UPDATE SET figures = excluded.figures",
        [(*key, figures.dump()) for key, figures in changes.items()],
    )


def _house_keys(key: Key) -> Iterator[Key]:
    """The house's totals that a player's total is part of. An empty table or currency stands for all."""
    day, _, table, currency = key
    return product([day], [table, ""], [currency, ""])


async def _new_players(transaction: Transaction, new_keys: Collection[Key]) -> Counter[Key]:
    """How many players these keys, which are not stored yet, bring to each of the house's totals."""
    joined = {(key[1], house_key) for key in new_keys for house_key in _house_keys(key)}
    select = (
        "SELECT day, player, table_id, currency FROM daily_totals "
        f"WHERE day = ? AND player IN ({', '.join('?' * _PLAYERS_AT_ONCE)})"
    )
    for day in {key[0] for key in new_keys}:
        players = list({key[1] for key in new_keys if key[0] == day})
        for start in range(0, len(players), _PLAYERS_AT_ONCE):
            some = players[start : start + _PLAYERS_AT_ONCE]
            # Padded, so that there is one statement to prepare.
            for row in await transaction.rows(select, day, *some, *[None] * (_PLAYERS_AT_ONCE - len(some))):
                joined -= {(row["player"], house_key) for house_key in _house_keys(tuple(row))}
    return Counter(house_key for _, house_key in joined)


async def _add_to_house_totals(
    transaction: Transaction, changes: Mapping[Key, Figures], new_players: Counter[Key]
) -> None:
    totals: defaultdict[Key, Figures] = defaultdict(Figures)
    for key, figures in changes.items():
        for house_key in _house_keys(key):
            totals[house_key].add(figures)
    stored = await rows_by_key(transaction, "house_totals", ("day", "table_id", "currency"), totals)
    for key, row in stored.items():
        totals[key].add(Figures.load(row["figures"]))
    await transaction.write_many(
        "INSERT INTO house_totals (day, table_id, currency, players, figures) VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT (day, table_id, currency) "
        "DO UPDATE SET players = house_totals.players + excluded.players, figures = excluded.figures",
        [(*key, new_players[key], figures.dump()) for key, figures in totals.items()],
    )
