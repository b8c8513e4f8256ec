"""What setting some rates would do, for the operator to see first."""

from typing import Annotated

from cutcard.base.fields import AmountText, Currency, TimeText, TypedDict, about
from cutcard.base.money import load_amount
from cutcard.promotions.rates.rates import PERIODS_WAITING, rate_in_force
from cutcard.promotions.reports.daily_totals import Figures
from cutcard.promotions.unrounded import UsdText, format_unrounded
from cutcard.store.base import Snapshot
from cutcard_verify.protocol.encoding import format_amount, format_time

_USUAL_CHANGE_PERCENT = 20
LastRate = TypedDict("LastRate", {"rate": AmountText, "from": TimeText})


class RatePreview(TypedDict):
    currency: Currency
    rate: AmountText
    last: LastRate | None
    unusual: Annotated[bool, about("It is a first rate, or over 20% from the last.")]
    waiting_rounds: Annotated[int, about("Rounds that it would value. Only a first rate has any.")]
    waiting_counted: Annotated[AmountText, about("What they count for, in coins.")]
    waiting_usd: UsdText
    ended_periods: Annotated[list[str], about("The ids of races and draws that are over and wait for it.")]


async def preview_rate(snapshot: Snapshot, currency: str, rate: int, now: int) -> RatePreview:
    newest, waiting = await rate_in_force(snapshot, currency), Figures()
    last = load_amount(newest["rate"]) if newest else 0
    if newest is None:
        # With no rate so far, every round of the currency waits.
        async for row in snapshot.stream("SELECT figures FROM daily_totals WHERE currency = ?", currency):
            waiting.add(Figures.load(row["figures"]))
    ended = f"SELECT id FROM periods WHERE {PERIODS_WAITING} AND ends <= ? ORDER BY seq"
    return {
        "currency": currency,
        "rate": format_amount(rate),
        "last": {"rate": newest["rate"], "from": format_time(newest["starts"])} if newest else None,
        "unusual": abs(rate - last) * 100 > last * _USUAL_CHANGE_PERCENT,
        "waiting_rounds": waiting.waiting,
        "waiting_counted": format_amount(waiting.counted),
        "waiting_usd": format_unrounded(waiting.counted * rate),
        "ended_periods": [row["id"] for row in await snapshot.rows(ended, currency, now)],
    }
