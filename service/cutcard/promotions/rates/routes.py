"""USD rates, and how far counting has got."""

from typing import Any

from pydantic import Field, field_validator

from cutcard.base.errors import Code
from cutcard.base.fields import Body, Currency, PositiveAmount, Reason, Time, TypedDict
from cutcard.http.access import Open
from cutcard.http.call import Call
from cutcard.http.queries import Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope
from cutcard.promotions.progress import COUNTING_LOCK, CountingProgress, progress_view
from cutcard.promotions.rates import rates
from cutcard.promotions.rates.preview import RatePreview, preview_rate

routes = Routes("Promotions")


class RatesRequest(Body):
    rates: dict[Currency, PositiveAmount] = Field(
        min_length=1, description="US dollars for one coin.", examples=[{"BTC": "60000", "USDT": "1"}]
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


class RatePreviews(TypedDict):
    rates: list[RatePreview]


@routes.add("POST /v1/rates", OperatorScope.PROMOTIONS)
async def set_rates(call: Call, body: RatesRequest) -> rates.UsdRates:
    """Sets rates for rounds that settle from now on. A currency's first also values those that waited."""
    return await rates.set_rates(call.house, body.rates)


@routes.add("POST /v1/rates/preview", OperatorScope.PROMOTIONS)
async def preview_rates(call: Call, body: RatesRequest) -> RatePreviews:
    """What setting these rates would do. It changes nothing."""
    now = call.house.clock()
    async with call.house.store.snapshot() as snapshot:
        previews = [
            await preview_rate(snapshot, currency, rate, now) for currency, rate in body.rates.items()
        ]
    return {"rates": previews}


@routes.add("POST /v1/rates/corrections", OperatorScope.PROMOTIONS, refusals=[Code.CONFLICT])
async def correct_rate(call: Call, body: RateCorrectionRequest) -> rates.UsdRate:
    """Replaces a wrong rate. Reports and open periods are revalued, and closed periods stand."""
    async with call.house.transaction(COUNTING_LOCK) as transaction:
        return await rates.correct_rate(
            transaction, body.currency, body.wrong, body.rate, body.start, body.reason, call.house.clock()
        )


@routes.add("GET /v1/rates", Open.ANYONE)
async def get_rates(call: Call) -> rates.UsdRates:
    """Each currency's newest rate."""
    return await rates.current_rates(call.house.store)


@routes.add("GET /v1/rates/history", Open.ANYONE)
async def get_rate_history(
    call: Call, page: Paging, currency: Currency | None = None
) -> rates.UsdRateHistory:
    """Newest first. With this and their proofs, players can work out their own counted USD."""
    return await rates.rate_history(call.house.store, currency, page)


@routes.add("GET /v1/promotions/status", OperatorScope.PROMOTIONS)
async def get_counting_status(call: Call) -> CountingProgress:
    """How far counting has got, and which rounds wait for a rate."""
    async with call.house.store.snapshot() as snapshot:
        return await progress_view(snapshot)
