"""What a demo house starts with: sample rates, referral terms and a race."""

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.base.money import load_amount
from cutcard.house.house import House
from cutcard.promotions.events import PrizeTable
from cutcard.promotions.periods import open_periods
from cutcard.promotions.progress import COUNTING_LOCK, earliest_start, earliest_uncounted
from cutcard.promotions.races.races import RACE, RacePlan, add_race
from cutcard.promotions.rates.rates import add_rate, current_rates
from cutcard.promotions.referrals.events import CommissionBasis
from cutcard.promotions.referrals.terms import Terms, add_terms, newest_terms
from cutcard.store.base import Reader

# Round figures for play money, and not market prices.
SAMPLE_RATES = {
    "ETH": "2500",
    "BTC": "60000",
    "TRX": "0.12",
    "USDT": "1",
    "DOGE": "0.1",
    "LTC": "75",
    "UNI": "7.5",
    "APE": "1.25",
    "CRV": "0.4",
}
_SHARE = "0.25"
_RACE = PrizeTable(name="Daily race", currency="USDT", prizes=["500", "250", "100", "50", "25"])


async def set_sample_terms(house: House) -> None:
    """Sets the rates and referral terms that are missing. They apply to every round not yet counted."""
    async with house.transaction(COUNTING_LOCK) as transaction:
        now = house.clock()
        for currency in (await current_rates(transaction))["missing"]:
            await add_rate(transaction, currency, load_amount(SAMPLE_RATES[currency]), now)
        if await newest_terms(transaction) is None:
            start = await earliest_start(transaction, 0)
            add_terms(transaction, Terms(CommissionBasis.THEORETICAL_WIN, load_amount(_SHARE), start), now)


async def keep_race_running(house: House) -> None:
    """Each race runs to midnight. The next is made ahead of time, so that no round falls between two."""
    if await _next_gap(house.store, house.clock()) is None:
        return
    async with house.transaction(COUNTING_LOCK) as transaction:
        now = house.clock()
        if (gap := await _next_gap(transaction, now)) is not None:
            midnight = (gap // DAY_MS + 1) * DAY_MS
            await add_race(transaction, RacePlan(_RACE, gap, midnight), reference=None, now=now)


async def _next_gap(reader: Reader, now: int) -> int | None:
    """The first moment in the coming hour at which no race runs."""
    covered = await earliest_uncounted(reader, now)
    for period in await open_periods(reader, RACE):
        if period.start <= covered < period.end:
            covered = period.end
    return covered if covered < now + HOUR_MS else None
