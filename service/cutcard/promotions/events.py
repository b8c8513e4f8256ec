"""The events of counted rounds, of periods and of their prizes."""

from typing import Annotated

from cutcard.base.fields import AmountText, Currency, SignedAmountText, TimeText, TypedDict, about
from cutcard.base.money import load_amount
from cutcard.events.declaring import EventType, declare_derived
from cutcard.promotions.unrounded import format_unrounded
from cutcard_verify.protocol.encoding import Json, format_time


class RoundValue(TypedDict):
    round: str
    player: str
    table: str
    currency: Currency
    settled: Annotated[TimeText, about("When the round settled, which names its day in the turnover report.")]
    counted: Annotated[AmountText, about("The round's counted turnover, in coins.")]
    rate: Annotated[AmountText, about("US dollars for one coin.")]
    counted_usd: Annotated[
        SignedAmountText, about("What to add to the turnover in US dollars. Exact, with up to 36 decimals.")
    ]


class CountedData(RoundValue):
    """A settled round was valued in US dollars. One that waits for a rate is valued once there is one."""


class UncountedData(RoundValue):
    """A reversed round's US dollars were taken off."""


class RevaluedData(RoundValue):
    """A corrected rate changed the US dollars of a `round.counted`, or of a `round.uncounted`."""

    wrong: Annotated[AmountText, about("The rate that `rate` replaces.")]
    is_reversal: Annotated[bool, about("It corrects a `round.uncounted`.")]


class PrizeTable(TypedDict):
    """What a race, or each day of a giveaway, offers."""

    name: str
    currency: Currency
    prizes: Annotated[list[AmountText], about("First place first. A giveaway offers them each day.")]


class OfPeriod(TypedDict):
    kind: Annotated[str, about("Of the period.", examples=["race", "giveaway"])]
    period: Annotated[str, about("The id of the race or draw.")]


class WaitingData(OfPeriod):
    """A race or a giveaway's day is over, and cannot close until its rounds have a USD rate."""

    waiting_rounds: int
    currencies: Annotated[list[Currency], about("Those in which rounds have waited since before its end.")]


class PrizeFacts(OfPeriod):
    place: int
    player: str
    currency: Currency
    amount: AmountText


class PrizeData(PrizeFacts):
    prize: Annotated[str, about("The prize's id, which is the subject of its ledger entry.")]


def _is_reversal(source: Json) -> bool:
    return "settled" in source


def _round_value(source: Json, time: int, rate: str, usd_for_a_coin: int) -> RoundValue:
    """`source` and `time` are those of a `round.settled` or a `round.reversed`."""
    usd = load_amount(source["counted"]) * usd_for_a_coin
    return {
        "round": source["round"],
        "player": source["player"],
        "table": source["table"],
        "currency": source["currency"],
        "settled": source["settled"] if _is_reversal(source) else format_time(time),
        "counted": source["counted"],
        "rate": rate,
        "counted_usd": format_unrounded(-usd if _is_reversal(source) else usd),
    }


def _valued(source: Json, time: int, values: list[str]) -> RoundValue:
    (rate,) = values
    return _round_value(source, time, rate, load_amount(rate))


def _revalued(source: Json, time: int, values: list[str]) -> RevaluedData:
    wrong, rate = values
    value = _round_value(source, time, rate, load_amount(rate) - load_amount(wrong))
    return {**value, "wrong": wrong, "is_reversal": _is_reversal(source)}


ROUND_COUNTED = declare_derived("round.counted", CountedData, _valued)
ROUND_UNCOUNTED = declare_derived("round.uncounted", UncountedData, _valued)
ROUND_REVALUED = declare_derived("round.revalued", RevaluedData, _revalued)
VALUATION_TYPES = (ROUND_COUNTED, ROUND_UNCOUNTED, ROUND_REVALUED)
PERIOD_WAITING = EventType("period.waiting_for_rate", WaitingData)
PRIZE_PAID = EventType("prize.paid", PrizeData, "A prize reached its winner's balance.")
PRIZE_WAITING = EventType(
    "prize.waiting_for_room", PrizeData, "A prize is paid once its winner's full balance has room for it."
)
