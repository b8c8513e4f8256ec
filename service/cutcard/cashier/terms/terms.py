"""Reads the terms of a currency on a network. A term that was never set has its default."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import orjson

from cutcard.base.money import load_amount
from cutcard.cashier.terms.events import CurrencyTerms
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import format_amount

AMOUNT_TERMS = ("least_deposit", "least_withdrawal", "fee", "auto_approve_up_to", "auto_approve_daily")


@dataclass(frozen=True)
class Terms:
    currency: str
    network: str
    deposits: bool = True
    withdrawals: bool = True
    least_deposit: int = 0
    least_withdrawal: int = 0
    fee: int = 0
    auto_approve_up_to: int = 0
    auto_approve_daily: int = 0
    instructions: str | None = None

    def view(self) -> CurrencyTerms:
        return {
            "currency": self.currency,
            "network": self.network,
            "deposits": self.deposits,
            "withdrawals": self.withdrawals,
            "least_deposit": format_amount(self.least_deposit),
            "least_withdrawal": format_amount(self.least_withdrawal),
            "fee": format_amount(self.fee),
            "auto_approve_up_to": format_amount(self.auto_approve_up_to),
            "auto_approve_daily": format_amount(self.auto_approve_daily),
            "instructions": self.instructions,
        }


async def read_all_terms(reader: Reader, pairs: Iterable[tuple[str, str]]) -> list[Terms]:
    """For each pair of a currency and a network."""
    stored: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    rows = await reader.rows("SELECT currency, network, name, value FROM currency_terms")
    for currency, network, name, text in rows:
        value = orjson.loads(text)
        stored[currency, network][name] = load_amount(value) if name in AMOUNT_TERMS else value
    return [Terms(currency, network, **stored[currency, network]) for currency, network in pairs]


async def read_terms(reader: Reader, currency: str, network: str) -> Terms:
    (terms,) = await read_all_terms(reader, [(currency, network)])
    return terms
