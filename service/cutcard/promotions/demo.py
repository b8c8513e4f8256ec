"""What a demo house has without being told: sample rates, referral terms and a race."""

from cutcard.house.house import House
from cutcard.money import load_amount
from cutcard.promotions.progress import COUNTING_LOCK, earliest_start
from cutcard.promotions.rates import add_rate, current_rates
from cutcard.promotions.terms import CommissionBasis, Terms, add_terms, newest_terms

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


async def set_sample_terms(house: House) -> None:
    """Fills in what the operator has not set. Both reach back over the rounds that are not yet counted."""
    async with house.transaction(COUNTING_LOCK) as transaction:
        now = house.clock()
        for currency in (await current_rates(transaction))["missing"]:
            await add_rate(transaction, currency, load_amount(SAMPLE_RATES[currency]), now)
        if await newest_terms(transaction) is None:
            start = await earliest_start(transaction, 0)
            add_terms(transaction, Terms(CommissionBasis.THEORETICAL_WIN, load_amount(_SHARE), start), now)
