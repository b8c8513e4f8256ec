"""Changes the terms of a currency on a network. Withdrawals under way keep the fee that they began with."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

import orjson
from pydantic import AfterValidator, Field, StrictBool, StringConstraints

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import Amount, Body, Currency, Text
from cutcard.base.money import require_whole_units
from cutcard.cashier.terms.events import TERMS_SET
from cutcard.cashier.terms.terms import AMOUNT_TERMS, Terms, read_terms
from cutcard.house.house import House
from cutcard.house.state import require_in_service
from cutcard.ledger.balances import LARGEST_BALANCE
from cutcard.store.base import Transaction
from cutcard_verify.protocol.encoding import format_amount


def _instructions(text: str) -> str | None:
    lines = "\n".join(text.removeprefix("\ufeff").strip().splitlines())
    if re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lines):
        raise ValueError("instructions may hold line ends and tabs, but no other control character")
    return lines or None


Instructions = Annotated[str, StringConstraints(max_length=2000), AfterValidator(_instructions)]


class CurrencyTermsRequest(Body):
    """A term that is left out stays as it is."""

    currency: Currency
    network: Text | None = Field(
        None, description="Needed where the currency has more than one.", examples=["ethereum"]
    )
    deposits: StrictBool | None = Field(None, description="Whether players are given a deposit address.")
    withdrawals: StrictBool | None = Field(None, description="Whether players may ask for new ones.")
    least_deposit: Amount | None = None
    least_withdrawal: Amount | None = Field(None, description="Of the amount, which includes the fee.")
    fee: Amount | None = Field(None, description="Taken out of each withdrawal that is sent.")
    auto_approve_up_to: Amount | None = Field(
        None, description="The largest withdrawal that needs no person. 0 leaves every one to a person."
    )
    auto_approve_daily: Amount | None = Field(
        None, description="The most that one player may withdraw in that way in 24 hours."
    )
    instructions: Instructions | None = Field(
        None, description="How to deposit where no teller serves, as plain text. Empty text removes it."
    )

    def checked_changes(self) -> dict[str, Any]:
        given = self.model_fields_set - {"currency", "network"}
        changes = {name: value for name, value in self if name in given}
        if not changes:
            raise RefusedError(Code.INVALID_REQUEST, "Give at least one term to set, such as `fee`.")
        for name in AMOUNT_TERMS:
            amount = changes.get(name, 0)
            require_whole_units(amount, self.currency, name)
            if amount > LARGEST_BALANCE:
                detail = f"{name}: it is at most {format_amount(LARGEST_BALANCE)}, as a balance is."
                raise RefusedError(Code.INVALID_REQUEST, detail, name)
        return changes


async def set_terms(house: House, request: CurrencyTermsRequest, network: str) -> Terms:
    changes = request.checked_changes()
    # Exclusive, so that no request goes through on the old terms once the operator has the reply.
    async with house.transaction(exclusive=True) as transaction:
        await require_in_service(transaction)
        terms = replace(await read_terms(transaction, request.currency, network), **changes)
        is_about_approval = "auto_approve_up_to" in changes or "auto_approve_daily" in changes
        if is_about_approval and terms.auto_approve_daily < terms.auto_approve_up_to:
            detail = (
                "auto_approve_daily: it must be at least auto_approve_up_to, which is "
                f"{format_amount(terms.auto_approve_up_to)}. Set the two together."
            )
            raise RefusedError(Code.INVALID_REQUEST, detail, "auto_approve_daily")
        save_terms(transaction, terms, list(changes), house.clock())
        return terms


def save_terms(transaction: Transaction, terms: Terms, names: list[str], time: int) -> None:
    spelt: Mapping[str, object] = terms.view()
    for name in names:
        transaction.upsert(
            "currency_terms",
            {"currency": terms.currency, "network": terms.network, "name": name},
            value=orjson.dumps(spelt[name]).decode(),
            time=time,
        )
    TERMS_SET.record(transaction, time, {**terms.view(), "given": names})
