"""The currencies and their terms: what anyone may read, and what the operator sets."""

from typing import Annotated

from pydantic import Field

from cutcard.base.fields import AmountText, Currency, TypedDict, about
from cutcard.base.money import CURRENCIES, DECIMALS
from cutcard.cashier.payments.waiting import credit_waiting
from cutcard.cashier.terms.changes import CurrencyTermsRequest, set_terms
from cutcard.cashier.terms.events import CurrencyTerms
from cutcard.cashier.terms.terms import Terms, read_all_terms
from cutcard.cashier.wallets.reports import confirmations_needed
from cutcard.cashier.withdrawals.addresses import NETWORKS, require_network
from cutcard.cashier.withdrawals.minimums import least_withdrawal
from cutcard.http.access import Open
from cutcard.http.call import Call
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope
from cutcard_verify.protocol.encoding import format_amount

routes = Routes("Cashier")

_PAIRS = [(currency, network.name) for currency in CURRENCIES for network in NETWORKS[currency]]


class PublicTerms(TypedDict):
    deposits: bool
    withdrawals: bool
    least_deposit: AmountText
    least_withdrawal: Annotated[AmountText, about("With the fee, and enough for any kind of address.")]
    fee: Annotated[AmountText, about("Taken out of a withdrawal's amount.")]
    instructions: Annotated[str | None, about("The operator's plain text on how to deposit.")]
    confirmations: Annotated[int | None, about("What a deposit needs. Null where no teller serves it.")]


class CurrencyFacts(TypedDict):
    code: Currency
    decimals: Annotated[int, Field(examples=[6])]
    networks: Annotated[list[str], Field(examples=[["ethereum", "tron"]])]
    least_withdrawal: Annotated[AmountText, about("Enough for any network and any kind of address.")]
    terms: Annotated[dict[str, PublicTerms], about("By network.")]


class Currencies(TypedDict):
    currencies: list[CurrencyFacts]


class AllCurrencyTerms(TypedDict):
    terms: list[CurrencyTerms]


def _public(terms: Terms, confirmations: dict[tuple[str, str], int]) -> PublicTerms:
    return {
        "deposits": terms.deposits,
        "withdrawals": terms.withdrawals,
        "least_deposit": format_amount(terms.least_deposit),
        "least_withdrawal": format_amount(least_withdrawal(terms)),
        "fee": format_amount(terms.fee),
        "instructions": terms.instructions,
        "confirmations": confirmations.get((terms.currency, terms.network)),
    }


@routes.add("GET /v1/currencies", Open.ANYONE)
async def list_currencies(call: Call) -> Currencies:
    """The currencies: how many decimals an amount of each may have, and how it comes in and goes out."""
    all_terms = await read_all_terms(call.house.store, _PAIRS)
    confirmations = await confirmations_needed(call.house.store)
    currencies: list[CurrencyFacts] = []
    for code, decimals in DECIMALS.items():
        own = [terms for terms in all_terms if terms.currency == code]
        currencies.append(
            {
                "code": code,
                "decimals": decimals,
                "networks": [terms.network for terms in own],
                "least_withdrawal": format_amount(max(map(least_withdrawal, own))),
                "terms": {terms.network: _public(terms, confirmations) for terms in own},
            }
        )
    return {"currencies": currencies}


@routes.add("GET /v1/cashier/terms", OperatorScope.CASHIER)
async def list_currency_terms(call: Call, currency: Currency | None = None) -> AllCurrencyTerms:
    """The terms as they were set, with those of automatic approval, which players are not shown."""
    all_terms = await read_all_terms(call.house.store, _PAIRS)
    return {"terms": [terms.view() for terms in all_terms if currency in (None, terms.currency)]}


@routes.add("POST /v1/cashier/terms", OperatorScope.ADMIN)
async def set_currency_terms(call: Call, body: CurrencyTermsRequest) -> CurrencyTerms:
    """Sets terms of one currency on one network. Withdrawals under way go on as they began."""
    first, *others = NETWORKS[body.currency]
    network = (body.network or ("" if others else first.name)).strip().lower()
    require_network(body.currency, network)
    terms = await set_terms(call.house, body, network)
    if body.least_deposit is not None:
        await credit_waiting(call.house, terms.currency, network)
    return terms.view()
