"""Follows the feed, off the betting path, and keeps each bet's sums. Nothing is stored for a round.

The sums and the place in the feed move in one transaction, so an event counts once on any number of nodes.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import orjson

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import load_amounts
from cutcard.events.feed import place_events
from cutcard.house.house import House
from cutcard.house.state import require_in_service
from cutcard.house.tables.table import stored_rules
from cutcard.monitoring.alarm import judge, standard_deviation
from cutcard.monitoring.distributions import Distribution, distributions_of
from cutcard.monitoring.events import ALARM, Alarm, BetReturn
from cutcard.monitoring.sums import Sums, results
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import format_amount

_LOCK = "returns"
_EVENTS_AT_ONCE = 1000
_CATCH_UP_BATCHES = 20
# An expired round counts as the fold that it is, or leaving bad hands would look like luck.
_ENDINGS = ("round.settled", "round.expired")
_SELECT = (
    "SELECT bet_returns.*, rules FROM bet_returns JOIN game_tables ON game_tables.id = table_id "
    "ORDER BY table_id, bet, currency"
)


@dataclass(slots=True)
class BetTally:
    table: str
    bet: str
    currency: str
    distribution: Distribution
    sums: Sums = field(default_factory=Sums)
    alarm: Alarm | None = None

    def view(self) -> BetReturn:
        sums = self.sums
        excess, spread = sums.won - sums.expected, standard_deviation(self.distribution, sums)
        return {
            "table": self.table,
            "bet": self.bet,
            "currency": self.currency,
            "rounds": sums.rounds,
            "staked": format_amount(sums.staked),
            "house_win": format_amount(-sums.won),
            "theoretical_win": format_amount(-sums.expected),
            "actual_return": float(1 + Fraction(sums.won, sums.staked)),
            "theoretical_return": float(1 + Fraction(sums.expected, sums.staked)),
            "standard_deviations": round(excess / spread, 2) if spread else 0.0,
            "alarm": self.alarm,
        }


async def stored_tallies(reader: Reader) -> list[BetTally]:
    return [_from_row(row) for row in await reader.rows(_SELECT)]


async def stored_returns(reader: Reader) -> list[BetReturn]:
    return [tally.view() for tally in await stored_tallies(reader)]


async def counted_position(reader: Reader) -> int:
    return await reader.value("SELECT position FROM watched_feed") or 0


async def count_events(house: House) -> bool:
    """Counts the next batch. True where more may wait."""
    await place_events(house.store)
    start = await counted_position(house.store)
    query = "SELECT type, data, position FROM events WHERE position > ? ORDER BY position LIMIT ?"
    events = await house.store.rows(query, start, _EVENTS_AT_ONCE)
    if not events:
        return False
    # The sums are worked out first, since a transaction holds up bets.
    stored = await house.store.rows(_SELECT)
    changed = await _add_rounds(house.store, stored, events)
    unalarmed = [tally for tally in changed if not tally.alarm]
    for tally in unalarmed:
        tally.alarm = await _alarm(house.store, tally)
    async with house.store.transaction(_LOCK) as transaction:
        await require_in_service(transaction)
        if await counted_position(transaction) != start or await transaction.rows(_SELECT) != stored:
            return True  # A reset or another node came first, so count again.
        await _save(transaction, changed, events)
        for tally in unalarmed:
            if tally.alarm:
                ALARM.record(transaction, house.clock(), tally.view())
    return len(events) == _EVENTS_AT_ONCE


async def catch_up(house: House) -> bool:
    """Counts as many events as a request can wait for. True where it reached the end of the feed."""
    for _ in range(_CATCH_UP_BATCHES):
        if not await count_events(house):
            return True
    return False


async def reset_returns(house: House, table: str, bet: str | None) -> None:
    if bet not in (None, *house.table(table).rules.game.opening_bets):
        raise RefusedError(Code.INVALID_REQUEST, "bet: this table has no such opening bet.", "bet")
    await catch_up(house)
    async with house.transaction(_LOCK) as transaction:
        await require_in_service(transaction)
        transaction.write("DELETE FROM bet_returns WHERE table_id = ? AND bet = COALESCE(?, bet)", table, bet)


def _from_row(row: Row) -> BetTally:
    distribution = distributions_of(stored_rules(row["rules"]))[row["bet"]]
    return BetTally(
        row["table_id"], row["bet"], row["currency"], distribution, Sums.load(row["sums"]), row["alarm"]
    )


async def _add_rounds(reader: Reader, stored: Sequence[Row], events: Sequence[Row]) -> list[BetTally]:
    """Gives the tallies that the events change."""
    tallies = {(row["table_id"], row["bet"], row["currency"]): _from_row(row) for row in stored}
    changed = set()
    for ended in (orjson.loads(event["data"]) for event in events if event["type"] in _ENDINGS):
        for bet, stake, won in results(ended):
            key = (ended["table"], bet, ended["currency"])
            if key not in tallies:
                # From the store, since another node may offer a table that this one does not.
                rules = await reader.value("SELECT rules FROM game_tables WHERE id = ?", ended["table"])
                tallies[key] = BetTally(*key, distributions_of(stored_rules(rules))[bet])
            tallies[key].sums.add(tallies[key].distribution, ended["currency"], stake, won)
            changed.add(key)
    return [tallies[key] for key in sorted(changed)]


async def _alarm(reader: Reader, tally: BetTally) -> Alarm | None:
    """Players finish good hands and leave bad ones, so "high" must hold with every open round lost."""
    alarm = judge(tally.distribution, tally.sums)
    if alarm != "high":
        return alarm
    sums = replace(tally.sums)
    query = (
        "SELECT bets FROM rounds JOIN seats ON seats.seq = rounds.seat "
        "WHERE deadline IS NOT NULL AND state = 'open' AND table_id = ? AND currency = ?"
    )
    for row in await reader.rows(query, tally.table, tally.currency):
        if stake := load_amounts(row["bets"]).get(tally.bet):
            sums.add(tally.distribution, tally.currency, stake, -stake)
    return "high" if judge(tally.distribution, sums) == "high" else None


async def _save(transaction: Transaction, changed: list[BetTally], events: Sequence[Row]) -> None:
    await transaction.write_many(
        "INSERT INTO bet_returns (table_id, bet, currency, sums, alarm) VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT (table_id, bet, currency) DO UPDATE SET sums = excluded.sums, alarm = excluded.alarm",
        [(tally.table, tally.bet, tally.currency, tally.sums.dump(), tally.alarm) for tally in changed],
    )
    await transaction.write_many(
        "INSERT INTO event_counts (type, events) VALUES (?, ?) "
        "ON CONFLICT (type) DO UPDATE SET events = event_counts.events + excluded.events",
        list(Counter(event["type"] for event in events).items()),
    )
    transaction.write(
        "INSERT INTO watched_feed (only_row, position) VALUES (1, ?) "
        "ON CONFLICT (only_row) DO UPDATE SET position = excluded.position",
        events[-1]["position"],
    )
