"""Counts the feed into the totals, each round exactly once.

One transaction stores a batch's totals and the position that it reached, so neither a crash nor a second node
counts anything twice. Rounds with no rate form a backlog: a stretch of the feed to read again once they have
one. A corrected rate leaves a revaluation, which is another such stretch. Revaluations are read first, then
backlogs, then new events, so that a reversal is never valued before its round. In an upgraded store, the
backfill comes before new events: it records the events of rounds that were counted without any.
"""

from collections import defaultdict
from collections.abc import Sequence

from cutcard.base.money import CURRENCIES, load_amount
from cutcard.events.feed import last_position, place_events
from cutcard.house.house import House
from cutcard.promotions.periods import open_periods
from cutcard.promotions.progress import COUNTING_LOCK, counted_position, left_to_backfill
from cutcard.promotions.rates.rates import rate_rows
from cutcard.promotions.tally import Tally
from cutcard.promotions.turnover import Turnover, read_turnover
from cutcard.promotions.valuations import Correction, Valuations
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import format_amount

# On SQLite a batch holds up every bet, so it is kept small.
BATCH_EVENTS = 1000


async def count_batch(house: House) -> bool:
    """Returns True if there may be more to count."""
    await place_events(house.store)
    is_behind = await counted_position(house.store) < await last_position(house.store)
    if not (is_behind or await must_reread(house.store) or await left_to_backfill(house.store)):
        return False
    async with house.store.transaction(COUNTING_LOCK) as transaction:
        now = house.clock()
        if revaluation := await _next_revaluation(transaction):
            await _revalue(transaction, revaluation, now)
            return True
        if backlogs := await _rated_backlogs(transaction):
            await _count_late(transaction, backlogs, now)
            return True
        if stretch := await left_to_backfill(transaction):
            await _backfill(transaction, stretch[:BATCH_EVENTS], now)
            return True
        return await _count_new(transaction, now)


async def must_reread(reader: Reader) -> bool:
    """Whether a first rate or a correction has yet to reach the totals."""
    return bool(await _next_revaluation(reader) or await _rated_backlogs(reader))


async def _next_revaluation(reader: Reader) -> Row | None:
    return await reader.row("SELECT * FROM revaluations ORDER BY seq LIMIT 1")


async def _rated_backlogs(reader: Reader) -> Sequence[Row]:
    return await reader.rows(
        "SELECT * FROM rate_backlogs "
        "WHERE EXISTS (SELECT 1 FROM usd_rates WHERE usd_rates.currency = rate_backlogs.currency)"
    )


async def _count_new(transaction: Transaction, now: int) -> bool:
    position = await counted_position(transaction)
    last = min(position + BATCH_EVENTS, await last_position(transaction))
    batch = await read_turnover(transaction, position + 1, last)
    tally = await _new_tally(transaction, batch, now)
    _note_backlogs(transaction, [turnover for turnover in batch if not await tally.add(turnover)])
    await tally.write()
    latest = max((turnover.settled for turnover in batch), default=-1)
    advance = "UPDATE counting SET position = ?, latest = CASE WHEN latest < ? THEN ? ELSE latest END"
    transaction.write(advance, last, latest, latest)
    return last - position == BATCH_EVENTS


async def _count_late(transaction: Transaction, backlogs: Sequence[Row], now: int) -> None:
    first = min(backlog["first_position"] for backlog in backlogs)
    last = first + BATCH_EVENTS - 1
    batch = await read_turnover(transaction, first, last)
    tally = await _new_tally(transaction, batch, now)
    for backlog in backlogs:
        currency = backlog["currency"]
        stretch = range(backlog["first_position"], backlog["last_position"] + 1)
        late = [each for each in batch if each.currency == currency and each.position in stretch]
        for turnover in late:
            await tally.add_late(turnover)
        advance = "UPDATE rate_backlogs SET first_position = ?, rounds = rounds - ? WHERE currency = ?"
        transaction.write(advance, max(stretch.start, last + 1), sum(each.sign for each in late), currency)
    await tally.write()
    transaction.write("DELETE FROM rate_backlogs WHERE first_position > last_position")


async def _revalue(transaction: Transaction, revaluation: Row, now: int) -> None:
    """A lowered rate is read newest first. With a reversal met before its round, no total dips below zero."""
    first, last = revaluation["first_position"], revaluation["last_position"]
    change = load_amount(revaluation["change"])
    if change > 0:
        batch = await read_turnover(transaction, first, min(last, first + BATCH_EVENTS - 1))
        first += BATCH_EVENTS
    else:
        batch = await read_turnover(transaction, max(first, last - BATCH_EVENTS + 1), last)
        last -= BATCH_EVENTS
    tally, times = (
        await _new_tally(transaction, batch, now),
        range(revaluation["starts"], revaluation["ends"]),
    )
    wrong = format_amount(load_amount(revaluation["rate"]) - change)
    correction = Correction(revaluation["starts"], revaluation["number"], wrong, revaluation["rate"])
    for turnover in batch:
        if turnover.currency == revaluation["currency"] and turnover.settled in times:
            tally.revalue(turnover, correction)
    await tally.write()
    advance = "UPDATE revaluations SET first_position = ?, last_position = ? WHERE seq = ?"
    transaction.write(advance, first, last, revaluation["seq"])
    transaction.write("DELETE FROM revaluations WHERE first_position > last_position")


async def _backfill(transaction: Transaction, stretch: range, now: int) -> None:
    """A round that still waits for a rate gets its event when its backlog is read."""
    valuations = Valuations(transaction, now)
    rates = {currency: rate_rows(transaction, currency) for currency in CURRENCIES}
    for turnover in await read_turnover(transaction, stretch[0], stretch[-1]):
        if rate := await rates[turnover.currency].at(turnover.settled):
            await valuations.add(turnover, rate)
    await valuations.write()
    transaction.write("UPDATE counting SET backfill_first = ?", stretch.stop)


async def _new_tally(transaction: Transaction, batch: Sequence[Turnover], now: int) -> Tally:
    latest = max((turnover.settled for turnover in batch), default=-1)
    begun = [period for period in await open_periods(transaction) if period.start <= latest]
    return Tally(transaction, begun, Valuations(transaction, now, await left_to_backfill(transaction)))


def _note_backlogs(transaction: Transaction, unrated: Sequence[Turnover]) -> None:
    by_currency = defaultdict(list)
    for turnover in unrated:
        by_currency[turnover.currency].append(turnover)
    for currency, waiting in by_currency.items():
        first, last, rounds = waiting[0], waiting[-1], sum(turnover.sign for turnover in waiting)
        upsert = (
            "INSERT INTO rate_backlogs (currency, first_position, last_position, rounds, since) "
            "VALUES (?, ?, ?, ?, ?) ON CONFLICT (currency) DO UPDATE SET "
            "last_position = excluded.last_position, rounds = rate_backlogs.rounds + excluded.rounds"
        )
        transaction.write(upsert, currency, first.position, last.position, rounds, first.settled)
