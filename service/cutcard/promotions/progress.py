"""How far counting has got.

Totals, rates, referral terms and periods change only under `COUNTING_LOCK`. A new rate, period or set of
terms starts after the latest round that has been counted. So only a correction changes how a round counts.
"""

from typing import Annotated

from cutcard.base.fields import Currency, TimeText, TypedDict, about
from cutcard.events.feed import last_position
from cutcard.promotions.events import VALUATION_TYPES
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import format_time

COUNTING_LOCK = "counting"


class RateBacklog(TypedDict):
    currency: Currency
    rounds: int
    since: Annotated[TimeText, about("When the first round that had to wait settled.")]


class CountingProgress(TypedDict):
    counted_through: Annotated[TimeText | None, about("The time of the last event that the totals include.")]
    events_behind: Annotated[
        int, about("Events still to read or reread, but for those that counting records.")
    ]
    waiting_for_rate: list[RateBacklog]


def require_counting_lock(transaction: Transaction) -> None:
    if not transaction.holds(COUNTING_LOCK):
        raise RuntimeError("the transaction does not hold the counting lock")


async def counted_position(reader: Reader) -> int:
    position: int = await reader.value("SELECT position FROM counting")
    return position


async def left_to_backfill(reader: Reader) -> range:
    """The positions that an older version counted, and whose rounds have no `round.counted` yet."""
    ((first, last),) = await reader.rows("SELECT backfill_first, backfill_last FROM counting")
    return range(first, last + 1)


async def earliest_uncounted(reader: Reader, wanted: int) -> int:
    """`wanted`, or just after the latest counted round if that is later, as when a node's clock is ahead."""
    latest: int = await reader.value("SELECT latest FROM counting")
    return max(wanted, latest + 1)


async def earliest_start(transaction: Transaction, wanted: int) -> int:
    """`earliest_uncounted`, under the lock that keeps it true."""
    require_counting_lock(transaction)
    return await earliest_uncounted(transaction, wanted)


async def progress_view(reader: Reader) -> CountingProgress:
    position = await counted_position(reader)
    unplaced = await reader.value("SELECT COUNT(*) FROM events WHERE position IS NULL AND source IS NULL")
    own = await reader.value(
        "SELECT COUNT(*) FROM events WHERE type IN (?, ?, ?) AND position > ?", *VALUATION_TYPES, position
    )
    stretches = await reader.rows("SELECT last_position - first_position + 1 FROM revaluations")
    to_reread = sum(row[0] for row in stretches) + len(await left_to_backfill(reader))
    through = await reader.value("SELECT time FROM events WHERE position = ?", position)
    backlogs = await reader.rows("SELECT currency, rounds, since FROM rate_backlogs ORDER BY currency")
    return {
        "counted_through": None if through is None else format_time(through),
        "events_behind": await last_position(reader) - position - own + unplaced + to_reread,
        "waiting_for_rate": [
            {"currency": row["currency"], "rounds": row["rounds"], "since": format_time(row["since"])}
            for row in backlogs
        ],
    }
