"""The events of USD rates."""

from typing import Annotated

from cutcard.base.fields import AmountText, Currency, TimeText, TypedDict, about
from cutcard.events.declaring import EventType

_From = Annotated[
    TimeText, about("It values rounds that settle from then. A first rate reaches back to 1970.")
]
_Start = TypedDict("_Start", {"from": _From})


class RateData(_Start):
    currency: Currency
    rate: Annotated[AmountText, about("US dollars for one coin.")]


class CorrectedData(RateData):
    """A wrong rate was replaced, for all the time that it held. Closed periods stand."""

    wrong: AmountText
    reason: str


RATE_SET = EventType("rate.set", RateData, "A currency has a new USD rate.")
RATE_CORRECTED = EventType("rate.corrected", CorrectedData)
