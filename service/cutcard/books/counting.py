"""Counts each ledger entry into the daily totals exactly once, off the bet's path.

It follows the ledger's `seq`. On PostgreSQL an entry may commit after one with a higher number, so each
number that is passed with no entry is noted as a gap, and looked at again. A report adds whatever is not yet
counted, so it never lags. A day's dollars are worked out afresh when a first rate or a correction reaches it.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from cutcard.base.errors import UnavailableError
from cutcard.books.figures import Figures, added, dump_figures, load_figures
from cutcard.books.tally import SELECT_ENTRIES, LedgerDay, Tally
from cutcard.house.state import require_in_service
from cutcard.promotions.lookup import Key, rows_by_key
from cutcard.store.base import Reader, Row, Store, Transaction

# On SQLite bets wait while a batch is added up, so it is kept small.
BATCH_ENTRIES = 200
MOST_UNCOUNTED = 50_000

STALE_DAYS = """
    SELECT days.* FROM usd_rates AS rate CROSS JOIN ledger_days AS days
    WHERE rate.seq > (SELECT rate_seq FROM bookkeeping) AND rate.seq > days.rate_seq
    AND days.currency = rate.currency AND rate.starts <= days.latest AND NOT EXISTS (
        SELECT 1 FROM usd_rates AS later
        WHERE later.currency = rate.currency AND later.starts > rate.starts AND later.starts <= days.earliest
    )
"""
"""The days in which a rate holds that their dollars know nothing of."""
_FILLED_GAPS = f"{SELECT_ENTRIES} WHERE seq IN (SELECT seq FROM ledger_gaps)"
_LOCK = "bookkeeping"


class _OvertakenError(Exception):
    """Another node has changed the totals since this one read them."""


async def keep_books(store: Store) -> bool:
    """Revalues one day, or else counts one batch. True where more may wait."""
    (progress,) = await store.rows("SELECT * FROM bookkeeping")
    following = f"{SELECT_ENTRIES} WHERE seq > ? ORDER BY seq LIMIT ?"
    entries = await store.rows(following, progress["ledger_seq"], BATCH_ENTRIES)
    # Read before any rate is used, so that a rate which is set meanwhile is still looked at next time.
    rate_seq = await store.value("SELECT MAX(seq) FROM usd_rates") or 0
    try:
        if rate_seq != progress["rate_seq"] and (stale := await store.row(f"{STALE_DAYS} LIMIT 1")):
            await _revalue(store, progress, stale, rate_seq)
            return True
        late = await store.rows(f"{_FILLED_GAPS} LIMIT ?", BATCH_ENTRIES)
        if entries or late or rate_seq != progress["rate_seq"]:
            await _count(store, progress, entries, late, rate_seq)
    except _OvertakenError:
        return False
    return BATCH_ENTRIES in (len(entries), len(late))


async def uncounted_entries(reader: Reader) -> AsyncIterator[Row]:
    """Needs a snapshot. Refuses where they are too many for a request, as just after an upgrade."""
    counted = await reader.value("SELECT ledger_seq FROM bookkeeping")
    last = await reader.value("SELECT MAX(seq) FROM ledger") or 0
    if last - counted > MOST_UNCOUNTED:
        raise UnavailableError(f"The books have {last - counted} ledger entries still to count. Ask again.")
    for entry in await reader.rows(_FILLED_GAPS):
        yield entry
    async for entry in _entries(reader, counted + 1, last):
        yield entry


async def counted_entries(reader: Reader, days: Sequence[Row]) -> AsyncIterator[Row]:
    """The entries that these rows of `ledger_days` add up, all of one date."""
    spans = {day["currency"]: range(day["earliest"], day["latest"] + 1) for day in days}
    first, last = min(day["first_seq"] for day in days), max(day["last_seq"] for day in days)
    async for entry in _entries(reader, first, last, list(spans)):
        if entry["time"] in spans[entry["currency"]]:
            yield entry


async def _entries(
    reader: Reader, first: int, last: int, currencies: Sequence[str] = ()
) -> AsyncIterator[Row]:
    select = f"{SELECT_ENTRIES} WHERE seq BETWEEN ? AND ? AND seq NOT IN (SELECT seq FROM ledger_gaps)"
    if currencies:
        select += f" AND currency IN ({', '.join('?' * len(currencies))})"
    for start in range(first, last + 1, BATCH_ENTRIES):
        for entry in await reader.rows(select, start, min(last, start + BATCH_ENTRIES - 1), *currencies):
            yield entry


@asynccontextmanager
async def _changing(store: Store, progress: Row) -> AsyncIterator[Transaction]:
    """The sums are worked out before this, since a transaction holds up bets."""
    async with store.transaction(_LOCK) as transaction:
        await require_in_service(transaction)
        if await transaction.value("SELECT version FROM bookkeeping") != progress["version"]:
            raise _OvertakenError
        yield transaction
        transaction.write("UPDATE bookkeeping SET version = version + 1")


async def _count(store: Store, progress: Row, new: Sequence[Row], late: Sequence[Row], rate_seq: int) -> None:
    tally = Tally(store)
    for entry in [*late, *new]:
        await tally.add(entry)
    ledger_seq = new[-1]["seq"] if new else progress["ledger_seq"]
    gaps = set(range(progress["ledger_seq"] + 1, ledger_seq)) - {entry["seq"] for entry in new}
    async with _changing(store, progress) as transaction:
        await _add_days(transaction, tally.days)
        stored = await rows_by_key(transaction, "profit_days", ("day", "table_id", "currency"), tally.profits)
        for key, row in stored.items():
            tally.profits[key] = added(tally.profits[key], load_figures(row["figures"]))
        await _save_profits(transaction, tally.profits)
        await transaction.write_many(
            "DELETE FROM ledger_gaps WHERE seq = ?", [[each["seq"]] for each in late]
        )
        await transaction.write_many("INSERT INTO ledger_gaps (seq) VALUES (?)", [[seq] for seq in gaps])
        transaction.write("UPDATE bookkeeping SET ledger_seq = ?, rate_seq = ?", ledger_seq, rate_seq)


async def _revalue(store: Store, progress: Row, day: Row, rate_seq: int) -> None:
    async with store.snapshot() as snapshot:
        tally = Tally(snapshot)
        async for entry in counted_entries(snapshot, [day]):
            await tally.add(entry)
    async with _changing(store, progress) as transaction:
        await _save_profits(transaction, tally.profits)
        update = "UPDATE ledger_days SET rate_seq = ? WHERE currency = ? AND day = ?"
        transaction.write(update, rate_seq, day["currency"], day["day"])


async def _add_days(transaction: Transaction, days: dict[Key, LedgerDay]) -> None:
    for key, row in (await rows_by_key(transaction, "ledger_days", ("currency", "day"), days)).items():
        days[key].add(LedgerDay.from_row(row))
    for (currency, day), total in days.items():
        transaction.upsert(
            "ledger_days",
            {"currency": currency, "day": day},
            first_seq=total.first_seq,
            last_seq=total.last_seq,
            earliest=total.earliest,
            latest=total.latest,
            figures=dump_figures(total.changes),
        )


async def _save_profits(transaction: Transaction, profits: dict[Key, Figures]) -> None:
    await transaction.write_many(
        "INSERT INTO profit_days (day, table_id, currency, figures) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (day, table_id, currency) DO UPDATE SET figures = excluded.figures",
        [(*key, dump_figures(figures)) for key, figures in profits.items()],
    )
