"""USD rates, and how far counting has got."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, field_validator

from cutcard.api.access import Open
from cutcard.api.call import Call, Reply
from cutcard.api.fields import (
    DEFAULT_LIMIT,
    AmountText,
    Body,
    Currency,
    Cursor,
    Limit,
    PositiveAmount,
    TimeText,
)
from cutcard.api.promotion_shapes import CountingProgress
from cutcard.api.routing import Routes
from cutcard.players.api_keys import OperatorScope
from cutcard.promotions import rates
from cutcard.promotions.progress import progress_view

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


class UsdRate(BaseModel):
    currency: Currency
    rate: AmountText
    start: TimeText = Field(
        alias="from", description="It values rounds that settle from then. A first rate reaches back to 1970."
    )
    time: TimeText = Field(description="When it was set.")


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


@routes.add("GET /v1/rates", Open.ANYONE, UsdRates)
async def get_rates(call: Call) -> Reply:
    """Each currency's newest rate."""
    return Reply(await rates.current_rates(call.house.store))


@routes.add("GET /v1/rates/history", Open.ANYONE, UsdRateHistory)
async def get_rate_history(
    call: Call, currency: Currency | None = None, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Reply:
    """Newest first. With this and their proofs, players can work out their own counted USD."""
    return Reply(await rates.rate_history(call.house.store, currency, cursor, limit))


@routes.add("GET /v1/promotions/status", OperatorScope.PROMOTIONS, CountingProgress)
async def get_counting_status(call: Call) -> Reply:
    """How far counting has got, and which rounds wait for a rate."""
    async with call.house.store.snapshot() as snapshot:
        return Reply(await progress_view(snapshot))
