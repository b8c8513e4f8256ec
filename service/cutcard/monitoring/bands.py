"""Each table's actual return, over all its bets and currencies, beside the band that chance allows it."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Annotated

from cutcard.base.fields import Currency, TypedDict, about
from cutcard.base.money import load_amount
from cutcard.monitoring.events import Alarm
from cutcard.monitoring.returns import stored_tallies
from cutcard.promotions.rates.rates import current_rates
from cutcard.store.base import Reader

_STANDARD_DEVIATIONS = 3


class TableReturn(TypedDict):
    table: str
    currency: Annotated[Currency | None, about("Null for all that have a rate, pooled in dollars.")]
    bets: Annotated[int, about("Opening bets. A round may have several.")]
    actual_return: Annotated[float, about("Of the opening bets.", examples=[0.9712])]
    theoretical_return: Annotated[float, about("Under best play.", examples=[0.9663])]
    low: Annotated[float, about("Three standard deviations below theory. Poor play can fall below it.")]
    high: Annotated[float, about("Three above. In few rounds, one long shot can pass it.")]
    alarm: Annotated[Alarm | None, about("The alarm of any of its bets.")]


class TableReturns(TypedDict):
    tables: list[TableReturn]


@dataclass
class _Pool:
    bets: int = 0
    staked: int = 0
    won: int = 0
    expected: int = 0
    variances: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    """Of each kind of bet."""
    alarm: Alarm | None = None

    def view(self, table: str, currency: str | None) -> TableReturn:
        theory = 1 + self.expected / self.staked
        # Bets on one hand tend to win together. The sum of their deviations bounds the whole's even so.
        reach = _STANDARD_DEVIATIONS * sum(map(math.sqrt, self.variances.values())) / self.staked
        return {
            "table": table,
            "currency": currency,
            "bets": self.bets,
            "actual_return": 1 + self.won / self.staked,
            "theoretical_return": theory,
            "low": theory - reach,
            "high": theory + reach,
            "alarm": self.alarm,
        }


async def table_returns(reader: Reader) -> TableReturns:
    rates = {each["currency"]: load_amount(each["rate"]) for each in (await current_rates(reader))["rates"]}
    pools: defaultdict[tuple[str, str], _Pool] = defaultdict(_Pool)
    for tally in await stored_tallies(reader):
        pool = pools[tally.table, "" if tally.currency in rates else tally.currency]
        rate, sums = rates.get(tally.currency, 1), tally.sums
        pool.bets += sums.rounds
        pool.staked += rate * sums.staked
        pool.won += rate * sums.won
        pool.expected += rate * sums.expected
        pool.variances[tally.bet] += float(tally.distribution.variance * sums.squared_stakes * rate**2)
        if tally.alarm and pool.alarm != "high":
            pool.alarm = tally.alarm
    return {
        "tables": [pools[table, currency].view(table, currency or None) for table, currency in sorted(pools)]
    }
