"""Sets and corrects again the USD rates that a restore lost, each from its old start."""

from cutcard.promotions.rates.rates import correct_rate, restore_rate
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.lost_money import Reconciling


async def rate_set(books: Reconciling, event: LostEvent) -> None:
    await restore_rate(books.transaction, event.currency, event.rate("rate"), event.moment("from"), books.now)


async def rate_corrected(books: Reconciling, event: LostEvent) -> None:
    wrong, rate, start = event.rate("wrong"), event.rate("rate"), event.moment("from")
    await correct_rate(books.transaction, event.currency, wrong, rate, start, event.text("reason"), books.now)
