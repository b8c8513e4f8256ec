"""What anyone may ask the house."""

from typing import Annotated

from pydantic import Field

from cutcard.base.fields import AmountText, Currency, TimeText, TypedDict, about
from cutcard.base.money import DECIMALS
from cutcard.cashier.withdrawals.addresses import NETWORKS
from cutcard.cashier.withdrawals.minimums import least_withdrawal
from cutcard.dealer.closing import offered_tables
from cutcard.house.house import Nets
from cutcard.house.public_keys import Keys, published_keys
from cutcard.house.state import read_state
from cutcard.house.tables.shapes import Tables
from cutcard.http.access import Open
from cutcard.http.call import Call
from cutcard.http.routing import Routes
from cutcard_verify.protocol.encoding import format_amount, format_time

routes = Routes("House")


class House(TypedDict):
    house: Annotated[str, Field(examples=["demo-5f0c1e7a9b3d2c48"])]
    demo: Annotated[bool, about("Whether the money is play money.")]
    nets: Annotated[Nets, about("Whether its coins are those of main nets, or worthless ones of test nets.")]
    epoch: TimeText
    open: bool
    frozen: Annotated[bool, about("Whether bets and payouts wait for the operator, after a restore.")]


class CurrencyFacts(TypedDict):
    code: Currency
    decimals: Annotated[int, Field(examples=[6])]
    networks: Annotated[list[str], Field(examples=[["ethereum", "tron"]])]
    least_withdrawal: Annotated[AmountText, about("Enough for any kind of address.")]


class Currencies(TypedDict):
    currencies: list[CurrencyFacts]


@routes.add("GET /v1/house", Open.ANYONE)
async def get_house(call: Call) -> House:
    """Which house this is, and whether it takes bets."""
    state = await read_state(call.house.store)
    return House(
        house=state.id,
        demo=call.house.is_demo,
        nets=state.nets,
        epoch=format_time(state.epoch),
        open=not state.closed,
        frozen=state.frozen,
    )


@routes.add("GET /v1/keys", Open.ANYONE)
async def get_keys(call: Call) -> Keys:
    """The public keys, oldest first. Pin one, and trust the others only through `rotations`."""
    return await published_keys(call.house.store)


@routes.add("GET /v1/tables", Open.ANYONE)
async def list_tables(call: Call) -> Tables:
    """Each table's rules, limits and exact house edges."""
    return await offered_tables(call.house)


@routes.add("GET /v1/currencies", Open.ANYONE)
async def list_currencies() -> Currencies:
    """The currencies: how many decimals an amount of each may have, and how it can be withdrawn."""
    currencies: list[CurrencyFacts] = [
        {
            "code": code,
            "decimals": decimals,
            "networks": [network.name for network in NETWORKS[code]],
            "least_withdrawal": format_amount(least_withdrawal(code)),
        }
        for code, decimals in DECIMALS.items()
    ]
    return {"currencies": currencies}
