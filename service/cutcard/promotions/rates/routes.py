"""USD rates, and how far counting has got."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, field_validator

from cutcard.base.errors import Code
from cutcard.base.fields import AmountText, Body, Currency, PositiveAmount, Reason, Time, TimeText
from cutcard.http.access import Open
from cutcard.http.call import Call, Reply
from cutcard.http.queries import Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope
from cutcard.promotions.progress import COUNTING_LOCK, progress_view
from cutcard.promotions.rates import rates
from cutcard.promotions.rates.preview import preview_rate
from cutcard.promotions.shapes import CountingProgress, UsdText

routes = Routes("Promotions")


class RatesRequest(Body):
    rates: Annotated[dict[Currency, PositiveAmount], Field(min_length=1)] = Field(
        description="US dollars for one coin.", examples=[{"BTC": "60000", "USDT": "1"}]
    )

    @field_validator("rates", mode="before")
    @classmethod
    def _each_currency_once(cls, given: Any) -> Any:
        if isinstance(given, dict) and len({name.upper() for name in given}) < len(given):
            raise ValueError("a currency is given twice")
        return given


class RateCorrectionRequest(Body):
    currency: Currency
    wrong: PositiveAmount = Field(description="The rate to replace.", examples=["250000"])
    rate: PositiveAmount = Field(description="What it should have been.", examples=["2500"])
    start: Time | None = Field(
        None, alias="from", description="The wrong rate's, where the currency has had it more than once."
    )
    reason: Reason


class RateCorrection(BaseModel):
    wrong: AmountText
    rate: AmountText
    time: TimeText


class LastRate(BaseModel):
    rate: AmountText
    start: TimeText = Field(alias="from")


class RatePreview(BaseModel):
    currency: Currency
    rate: AmountText
    last: LastRate | None
    unusual: bool = Field(description="It is a first rate, or over 20% from the last.")
    waiting_rounds: int = Field(description="Rounds that it would value. Only a first rate has any.")
    waiting_counted: AmountText = Field(description="What they count for, in coins.")
    waiting_usd: UsdText


class RatePreviews(BaseModel):
    rates: list[RatePreview]


class UsdRate(BaseModel):
    currency: Currency
    rate: AmountText
    start: TimeText = Field(
        alias="from", description="It values rounds that settle from then. A first rate reaches back to 1970."
    )
    time: TimeText = Field(description="When it was set.")
    corrections: list[RateCorrection] = Field(description="Oldest first. `rate` is the last one's.")


class UsdRates(BaseModel):
    rates: list[UsdRate]
    missing: list[Currency] = Field(description="Currencies whose rounds wait for a first rate.")


class UsdRateHistory(BaseModel):
    rates: list[UsdRate]
    next: str | None


@routes.add("POST /v1/rates", OperatorScope.PROMOTIONS, UsdRates)
async def set_rates(call: Call, body: RatesRequest) -> Reply:
    """Sets rates for rounds that settle from now on. A currency's first also values those that waited."""
    return Reply(await rates.set_rates(call.house, body.rates))


@routes.add("POST /v1/rates/preview", OperatorScope.PROMOTIONS, RatePreviews)
async def preview_rates(call: Call, body: RatesRequest) -> Reply:
    """What setting these rates would do. It changes nothing."""
    async with call.house.store.snapshot() as snapshot:
        previews = [await preview_rate(snapshot, currency, rate) for currency, rate in body.rates.items()]
    return Reply({"rates": previews})


@routes.add("POST /v1/rates/corrections", OperatorScope.PROMOTIONS, UsdRate, refusals=[Code.CONFLICT])
async def correct_rate(call: Call, body: RateCorrectionRequest) -> Reply:
    """Replaces a wrong rate. Reports and open periods are revalued, and closed periods stand."""
    async with call.house.transaction(COUNTING_LOCK) as transaction:
        corrected = await rates.correct_rate(
            transaction, body.currency, body.wrong, body.rate, body.start, body.reason, call.house.clock()
        )
    return Reply(corrected)


@routes.add("GET /v1/rates", Open.ANYONE, UsdRates)
async def get_rates(call: Call) -> Reply:
    """Each currency's newest rate."""
    return Reply(await rates.current_rates(call.house.store))


@routes.add("GET /v1/rates/history", Open.ANYONE, UsdRateHistory)
async def get_rate_history(call: Call, page: Paging, currency: Currency | None = None) -> Reply:
    """Newest first. With this and their proofs, players can work out their own counted USD."""
    return Reply(await rates.rate_history(call.house.store, currency, page))


@routes.add("GET /v1/promotions/status", OperatorScope.PROMOTIONS, CountingProgress)
async def get_counting_status(call: Call) -> Reply:
    """How far counting has got, and which rounds wait for a rate."""
    async with call.house.store.snapshot() as snapshot:
        return Reply(await progress_view(snapshot))
