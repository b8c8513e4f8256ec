"""Reads the terms of a currency on a network. A term that was never set has its default."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import orjson

from cutcard.base.money import CURRENCIES, load_amount
from cutcard.cashier.terms.events import CurrencyTerms
from cutcard.cashier.withdrawals.addresses import NETWORKS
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


async def read_all_terms(reader: Reader) -> dict[tuple[str, str], Terms]:
    """By currency and network."""
    stored: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    for currency, network, name, text in await reader.rows(
        "SELECT currency, network, name, value FROM currency_terms"
    ):
        value = orjson.loads(text)
        stored[currency, network][name] = load_amount(value) if name in AMOUNT_TERMS else value
    return {
        (currency, network.name): Terms(currency, network.name, **stored[currency, network.name])
        for currency in CURRENCIES
        for network in NETWORKS[currency]
    }


async def read_terms(reader: Reader, currency: str, network: str) -> Terms:
    return (await read_all_terms(reader))[currency, network]
