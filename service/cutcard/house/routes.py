"""What anyone may ask the house."""

from typing import Any

from pydantic import BaseModel, Field

from cutcard.base.fields import AmountText, Currency, HashText, TimeText
from cutcard.base.money import DECIMALS
from cutcard.cashier.withdrawals.addresses import NETWORKS
from cutcard.cashier.withdrawals.minimums import least_withdrawal
from cutcard.dealer.closing import offered_tables
from cutcard.dealer.shapes import Rotation, Signed
from cutcard.house.public_keys import published_keys
from cutcard.house.state import read_state
from cutcard.http.access import Open
from cutcard.http.call import Call, Reply
from cutcard.http.routing import Routes
from cutcard_verify.protocol.encoding import format_amount, format_time

routes = Routes("House")


class House(BaseModel):
    house: str = Field(examples=["demo-5f0c1e7a9b3d2c48"])
    demo: bool = Field(description="Whether the money is play money.")
    epoch: TimeText
    open: bool
    frozen: bool = Field(description="Whether bets and payouts wait for the operator, after a restore.")


class PublicKey(BaseModel):
    fingerprint: HashText
    pem: str
    active: bool


class Keys(BaseModel):
    keys: list[PublicKey]
    rotations: list[Signed[Rotation]]


class BetLimits(BaseModel):
    min: AmountText
    max: AmountText


class Table(BaseModel):
    id: str = Field(examples=["red-dog"])
    rules: dict[str, Any] = Field(
        examples=[{"game": "red-dog", "decks": 1, "spread": [5, 4, 2, 1], "three_of_a_kind": 11}]
    )
    limits: dict[str, dict[str, BetLimits]] = Field(
        examples=[{"USDT": {"ante": {"min": "0.01", "max": "450"}}}]
    )
    house_edge: dict[str, str] = Field(examples=[{"ante": "523/16575"}])


class Tables(BaseModel):
    tables: list[Table]
    closed: list[str] = Field(description="The tables that take no new bets just now.")


class CurrencyFacts(BaseModel):
    code: Currency
    decimals: int = Field(examples=[6])
    networks: list[str] = Field(examples=[["ethereum", "tron"]])
    least_withdrawal: AmountText = Field(description="Enough for any kind of address.")


class Currencies(BaseModel):
    currencies: list[CurrencyFacts]


@routes.add("GET /v1/house", Open.ANYONE, House)
async def get_house(call: Call) -> Reply:
    """Which house this is, and whether it takes bets."""
    state = await read_state(call.house.store)
    identity = {"house": state.id, "demo": call.house.is_demo, "epoch": format_time(state.epoch)}
    return Reply({**identity, "open": not state.closed, "frozen": state.frozen})


@routes.add("GET /v1/keys", Open.ANYONE, Keys)
async def get_keys(call: Call) -> Reply:
    """The public keys, oldest first. Pin one, and trust the others only through `rotations`."""
    return Reply(await published_keys(call.house.store))


@routes.add("GET /v1/tables", Open.ANYONE, Tables)
async def list_tables(call: Call) -> Reply:
    """Each table's rules, limits and exact house edges."""
    return Reply(await offered_tables(call.house))


@routes.add("GET /v1/currencies", Open.ANYONE, Currencies)
async def list_currencies() -> Reply:
    """The currencies: how many decimals an amount of each may have, and how it can be withdrawn."""
    currencies = [
        {
            "code": code,
            "decimals": decimals,
            "networks": [network.name for network in NETWORKS[code]],
            "least_withdrawal": format_amount(least_withdrawal(code)),
        }
        for code, decimals in DECIMALS.items()
    ]
    return Reply({"currencies": currencies})
