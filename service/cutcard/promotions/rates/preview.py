"""What setting some rates would do, for the operator to see first."""

from cutcard.base.money import load_amount
from cutcard.promotions.rates.rates import rate_in_force
from cutcard.promotions.reports.daily_totals import Figures
from cutcard.promotions.unrounded import format_unrounded
from cutcard.store.base import Snapshot
from cutcard_verify.protocol.encoding import Json, format_amount, format_time

_USUAL_CHANGE_PERCENT = 20


async def preview_rate(snapshot: Snapshot, currency: str, rate: int) -> Json:
    newest, waiting = await rate_in_force(snapshot, currency), Figures()
    last = load_amount(newest["rate"]) if newest else 0
    if newest is None:
        # With no rate so far, every round of the currency waits.
        async for row in snapshot.stream("SELECT figures FROM daily_totals WHERE currency = ?", currency):
            waiting.add(Figures.load(row["figures"]))
    return {
        "currency": currency,
        "rate": format_amount(rate),
        "last": newest and {"rate": newest["rate"], "from": format_time(newest["starts"])},
        "unusual": abs(rate - last) * 100 > last * _USUAL_CHANGE_PERCENT,
        "waiting_rounds": waiting.waiting,
        "waiting_counted": format_amount(waiting.counted),
        "waiting_usd": format_unrounded(waiting.counted * rate),
    }
