"""The event of a change to a currency's terms."""

from typing import Annotated

from pydantic import Field

from cutcard.base.fields import AmountText, Currency, TypedDict, about
from cutcard.events.declaring import EventType


class CurrencyTerms(TypedDict):
    currency: Currency
    network: Annotated[str, Field(examples=["ethereum"])]
    deposits: bool
    withdrawals: bool
    least_deposit: AmountText
    least_withdrawal: Annotated[AmountText, about("As it was set. The fee and the dust limit may raise it.")]
    fee: AmountText
    auto_approve_up_to: AmountText
    auto_approve_daily: AmountText
    instructions: str | None


class TermsData(CurrencyTerms):
    """The operator set terms of a currency on one network. The event holds all of them, as they now stand."""

    given: Annotated[list[str], about("The names of those that were set.", examples=[["fee"]])]


TERMS_SET = EventType("currency_terms.set", TermsData)
