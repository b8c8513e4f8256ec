"""Deposit addresses."""

from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import Depends
from pydantic import Field
from starlette.responses import StreamingResponse

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import Body, Currency, Text, Time, TypedDict, about
from cutcard.cashier.deposit_addresses.addresses import AddressState, StockedAddress, count_spares
from cutcard.cashier.deposit_addresses.giving import DepositAddress, give_address, qr_code
from cutcard.cashier.fields import NetworkName
from cutcard.cashier.listings import Listing
from cutcard.cashier.payments.stocking import Offer, stock_addresses
from cutcard.cashier.withdrawals.addresses import NETWORKS_BY_NAME, usual_spelling
from cutcard.house.house import Nets
from cutcard.http.call import Call
from cutcard.http.downloads import CSV, list_download
from cutcard.http.queries import Filter, Paging
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import READS_CASHIER, OperatorScope, PlayerScope
from cutcard.store.base import from_columns

routes = Routes("Cashier")


class DepositAddressRequest(Body):
    currency: Currency
    network: NetworkName
    qr_code: bool = Field(False, description="Whether to give the address as a QR code too.")


class OfferedAddress(Body):
    address: Text
    player: Text | None = Field(None, description="Its owner, where it has one. Otherwise it is a spare.")


class StockRequest(Body):
    network: NetworkName
    addresses: list[OfferedAddress] = Field(max_length=500)
    epoch: Time | None = Field(None, description="The house's epoch. In any other, the request is refused.")


class Stock(TypedDict):
    network: str
    spares: Annotated[int, about("How many the house now has on this network.")]
    addresses: Annotated[list[StockedAddress], about("Those of the request, as they now stand.")]


class StockedAddresses(TypedDict):
    addresses: list[StockedAddress]
    next: str | None
    spares: Annotated[dict[str, int], about("How many the house has, by network.")]


@routes.add("POST /v1/deposit-addresses", PlayerScope.PLAY, refusals=[Code.CONFLICT, Code.HOUSE_FROZEN])
async def get_deposit_address(call: Call, body: DepositAddressRequest) -> DepositAddress:
    """Your lasting address on this network. Its currencies share it.

    It gets `conflict` where the currency's deposits are off or unwatched, no address is in stock, or the
    house is a demo.
    """
    given = await give_address(call.house, call.player, body.currency, body.network)
    if body.qr_code:
        given["qr_code"] = qr_code(given["address"])
    return given


@routes.add("POST /v1/cashier/deposit-addresses", OperatorScope.CASHIER, refusals=[Code.CONFLICT])
async def stock_deposit_addresses(call: Call, body: StockRequest) -> Stock:
    """Adds spare addresses, or names their owners. An address never changes its owner.

    Each must be one that a withdrawal could go to. One whose owner the house lacks is set aside.
    """
    offers = [Offer(offered.address, offered.player) for offered in body.addresses]
    stocked = await stock_addresses(call.house, body.network, offers, body.epoch)
    spares = await count_spares(call.house.store)
    return {"network": body.network, "spares": spares[body.network], "addresses": stocked}


async def _asked(
    call: Call,
    network: NetworkName | None = None,
    player: Filter = None,
    address: Filter = None,
    state: AddressState | None = None,
) -> Listing:
    address = address and _as_stored(address, call.house.nets)
    return Listing("deposit_addresses", network=network, player=player, address=address, state=state)


AskedAddresses = Annotated[Listing, Depends(_asked)]


@routes.add("GET /v1/cashier/deposit-addresses", READS_CASHIER)
async def list_deposit_addresses(call: Call, listing: AskedAddresses, page: Paging) -> StockedAddresses:
    """The deposit addresses, newest first, and the count of spares."""
    rows, following = await listing.page(call.house.store, page)
    addresses = [from_columns(StockedAddress, row) for row in rows]
    return {"addresses": addresses, "next": following, "spares": await count_spares(call.house.store)}


@routes.add("GET /v1/cashier/deposit-addresses.csv", READS_CASHIER, [CSV])
async def download_deposit_addresses(call: Call, listing: AskedAddresses) -> StreamingResponse:
    """The whole of that list. Streamed."""
    columns = "network address state player"
    return list_download("addresses", columns, partial(list_deposit_addresses, call, listing))


def _as_stored(address: str, nets: Nets) -> str:
    for network in NETWORKS_BY_NAME:
        with suppress(RefusedError):
            return usual_spelling(network, address.strip(), nets)
    return address
