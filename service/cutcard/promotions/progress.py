"""How far counting has got.

Totals, rates, referral terms and periods change only under `COUNTING_LOCK`. Whatever is made under it
starts after the latest round that has been counted, so no round's terms or periods ever change, nor its rate
except by a correction.
"""

from cutcard.events.feed import last_position
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import Json, format_time

COUNTING_LOCK = "counting"


async def counted_position(reader: Reader) -> int:
    position: int = await reader.value("SELECT position FROM counting")
    return position


async def earliest_uncounted(reader: Reader, wanted: int) -> int:
    """`wanted`, unless a node whose clock runs ahead has settled a counted round at or after it."""
    latest: int = await reader.value("SELECT latest FROM counting")
    return max(wanted, latest + 1)


async def earliest_start(transaction: Transaction, wanted: int) -> int:
    """`earliest_uncounted`, under the lock that keeps it true."""
    if not transaction.holds(COUNTING_LOCK):
        raise RuntimeError("the transaction does not hold the counting lock")
    return await earliest_uncounted(transaction, wanted)


async def progress_view(reader: Reader) -> Json:
    position = await counted_position(reader)
    unplaced = await reader.value("SELECT COUNT(*) FROM events WHERE position IS NULL")
    stretches = await reader.rows("SELECT last_position - first_position + 1 FROM revaluations")
    to_revalue = sum(row[0] for row in stretches)
    through = await reader.value("SELECT time FROM events WHERE position = ?", position)
    backlogs = await reader.rows("SELECT currency, rounds, since FROM rate_backlogs ORDER BY currency")
    return {
        "counted_through": None if through is None else format_time(through),
        "events_behind": await last_position(reader) - position + unplaced + to_revalue,
        "waiting_for_rate": [
            {"currency": row["currency"], "rounds": row["rounds"], "since": format_time(row["since"])}
            for row in backlogs
        ],
    }
