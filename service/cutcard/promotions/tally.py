"""Adds up a batch of rounds in memory, so that each total that it touches is written once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from cutcard.base.money import CURRENCIES, load_amount
from cutcard.promotions.lookup import Key
from cutcard.promotions.periods import Period
from cutcard.promotions.rates.rates import rate_rows
from cutcard.promotions.referrals.commissions import accrue
from cutcard.promotions.referrals.own_terms import TermsInForce
from cutcard.promotions.reports.daily_totals import Figures, add_figures, day_of
from cutcard.promotions.standings import Gain, add_gains
from cutcard.promotions.turnover import Turnover
from cutcard.promotions.valuations import Correction, Valuations
from cutcard.store.base import Row, Transaction


class Tally:
    def __init__(self, transaction: Transaction, periods: Sequence[Period], valuations: Valuations) -> None:
        self._transaction = transaction
        self._periods = periods
        self._valuations = valuations
        self._rates = {currency: rate_rows(transaction, currency) for currency in CURRENCIES}
        self._terms = TermsInForce(transaction)
        self._days: defaultdict[Key, Figures] = defaultdict(Figures)
        self._gains: dict[Key, Gain] = {}
        self._commissions: Counter[Key] = Counter()
        self._waiting: Counter[str] = Counter()

    async def add(self, turnover: Turnover) -> bool:
        """Returns False if the round has no rate. Its coins are counted, and `add_late` adds its USD."""
        figures = self._figures(turnover)
        _add_coins(figures, turnover)
        if turnover.referrer and (terms := await self._terms.at(turnover.referrer, turnover.settled)):
            commission = terms.commission(turnover.counted, turnover.theoretical_win)
            self._commissions[turnover.referrer, turnover.currency] += turnover.sign * commission
        rate = await self._rates[turnover.currency].at(turnover.settled)
        if rate is None:
            self._add_waiting(figures, turnover, turnover.sign)
            return False
        await self._add_usd(figures, turnover, rate)
        return True

    async def add_late(self, turnover: Turnover) -> None:
        rate = await self._rates[turnover.currency].at(turnover.settled)
        if rate is None:
            raise ValueError(f"the first rate of {turnover.currency} does not reach back")
        figures = self._figures(turnover)
        self._add_waiting(figures, turnover, -turnover.sign)
        await self._add_usd(figures, turnover, rate)

    def revalue(self, turnover: Turnover, correction: Correction) -> None:
        """Changes the USD of a round that is counted already. It leaves `reached`, and so ties, alone."""
        self._valuations.correct(turnover, correction)
        rate_change = load_amount(correction.rate) - load_amount(correction.wrong)
        usd = turnover.sign * turnover.counted * rate_change
        self._figures(turnover).usd += usd
        for gain in self._gains_of(turnover):
            gain.usd += usd

    async def write(self) -> None:
        await self._valuations.write()
        if self._days:
            await add_figures(self._transaction, self._days)
        if self._gains:
            await add_gains(self._transaction, self._gains)
        if self._commissions:
            await accrue(self._transaction, self._commissions)
        for period_id, change in self._waiting.items():
            update = "UPDATE periods SET waiting = waiting + ? WHERE id = ?"
            self._transaction.write(update, change, period_id)

    def _figures(self, turnover: Turnover) -> Figures:
        return self._days[day_of(turnover.settled), turnover.player, turnover.table, turnover.currency]

    def _add_waiting(self, figures: Figures, turnover: Turnover, change: int) -> None:
        figures.waiting += change
        for period in self._periods:
            if period.start <= turnover.settled < period.end:
                self._waiting[period.id] += change

    async def _add_usd(self, figures: Figures, turnover: Turnover, rate: Row) -> None:
        await self._valuations.add(turnover, rate)
        usd = turnover.sign * turnover.counted * load_amount(rate["rate"])
        figures.usd += usd
        for gain in self._gains_of(turnover):
            gain.usd += usd
            gain.reached = max(gain.reached, turnover.settled)
            gain.has_reversal |= usd < 0

    def _gains_of(self, turnover: Turnover) -> Iterator[Gain]:
        for period in self._periods:
            if turnover.counted and period.start <= turnover.settled < period.end:
                key = (period.id, turnover.player)
                yield self._gains.get(key) or self._gains.setdefault(key, Gain(period))


def _add_coins(figures: Figures, turnover: Turnover) -> None:
    sign = turnover.sign
    figures.rounds += sign
    figures.reversed += sign < 0
    figures.staked += sign * turnover.staked
    figures.returned += sign * turnover.returned
    figures.counted += sign * turnover.counted
    figures.theoretical_win += sign * turnover.theoretical_win
