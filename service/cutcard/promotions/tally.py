"""Reads a batch of rounds and adds it up in memory, so that each total that it touches is written once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import orjson

from cutcard.base.money import CURRENCIES, load_amount
from cutcard.promotions.lookup import Key
from cutcard.promotions.periods import Period
from cutcard.promotions.rates.rates import rate_timeline
from cutcard.promotions.referrals.commissions import accrue
from cutcard.promotions.referrals.terms import terms_timeline
from cutcard.promotions.reports.daily_totals import Figures, add_figures, day_of
from cutcard.promotions.standings import Gain, add_gains
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import parse_time


@dataclass(slots=True)
class Turnover:
    position: int
    sign: int
    """1 for a settlement. -1 for a reversal, whose other members are those of the round it reverses."""
    settled: int
    player: str
    referrer: str | None
    table: str
    currency: str
    staked: int
    returned: int
    counted: int
    theoretical_win: int

    @classmethod
    def from_event(cls, event: Row) -> Self:
        data = orjson.loads(event["data"])
        is_settlement = event["type"] == "round.settled"
        return cls(
            event["position"],
            1 if is_settlement else -1,
            event["time"] if is_settlement else parse_time(data["settled"]),
            data["player"],
            data["referrer"],
            data["table"],
            data["currency"],
            load_amount(data["staked"]),
            load_amount(data["returned"]),
            load_amount(data["counted"]),
            load_amount(data["theoretical_win"]),
        )


async def read_turnover(reader: Reader, first_position: int, last_position: int) -> list[Turnover]:
    """The settlements and reversals in a stretch of the feed."""
    select = (
        "SELECT position, type, time, data FROM events WHERE position BETWEEN ? AND ? "
        "AND type IN ('round.settled', 'round.reversed') ORDER BY position"
    )
    return [Turnover.from_event(event) for event in await reader.rows(select, first_position, last_position)]


class Tally:
    def __init__(self, transaction: Transaction, periods: Sequence[Period]) -> None:
        self._transaction = transaction
        self._periods = periods
        self._rates = {currency: rate_timeline(transaction, currency) for currency in CURRENCIES}
        self._terms = terms_timeline(transaction)
        self._days: defaultdict[Key, Figures] = defaultdict(Figures)
        self._gains: dict[Key, Gain] = {}
        self._commissions: Counter[Key] = Counter()
        self._waiting: Counter[str] = Counter()

    async def add(self, turnover: Turnover) -> bool:
        """Returns False if the round has no rate. Its coins are counted, and `add_late` adds its USD."""
        figures = self._figures(turnover)
        _add_coins(figures, turnover)
        if turnover.referrer and (terms := await self._terms.at(turnover.settled)):
            commission = terms.commission(turnover.counted, turnover.theoretical_win)
            self._commissions[turnover.referrer, turnover.currency] += turnover.sign * commission
        rate = await self._rates[turnover.currency].at(turnover.settled)
        if rate is None:
            self._add_waiting(figures, turnover, turnover.sign)
            return False
        self._add_usd(figures, turnover, rate)
        return True

    async def add_late(self, turnover: Turnover) -> None:
        rate = await self._rates[turnover.currency].at(turnover.settled)
        if rate is None:
            raise ValueError(f"the first rate of {turnover.currency} does not reach back")
        figures = self._figures(turnover)
        self._add_waiting(figures, turnover, -turnover.sign)
        self._add_usd(figures, turnover, rate)

    def revalue(self, turnover: Turnover, rate_change: int) -> None:
        """Changes the USD of a round that is counted already. It leaves `reached`, and so ties, alone."""
        usd = turnover.sign * turnover.counted * rate_change
        self._figures(turnover).usd += usd
        for gain in self._gains_of(turnover):
            gain.usd += usd

    async def write(self) -> None:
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

    def _add_usd(self, figures: Figures, turnover: Turnover, rate: int) -> None:
        usd = turnover.sign * turnover.counted * rate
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
