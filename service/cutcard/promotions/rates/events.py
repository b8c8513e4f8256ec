"""The events of USD rates."""

from pydantic import Field

from cutcard.base.fields import AmountText, Currency, TimeText
from cutcard.events.declaring import EventData


class RateSetData(EventData, event_type="rate.set"):
    """A currency has a new USD rate."""

    currency: Currency
    rate: AmountText = Field(description="US dollars for one coin.")
    start: TimeText = Field(alias="from", description="It values rounds that settle from then.")


class RateCorrectedData(RateSetData, event_type="rate.corrected"):
    """A wrong rate was replaced, for all the time that it held. Closed periods stand."""

    wrong: AmountText
    reason: str
