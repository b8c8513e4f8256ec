"""Amounts at the client's edge. Sums are made in ints, since Decimal arithmetic rounds at 28 digits."""

import re
from collections.abc import Mapping
from decimal import Decimal

from cutcard_verify.protocol.encoding import DECIMALS, format_amount, parse_amount

Amount = str | int | Decimal

_TYPED = re.compile(r"0*([0-9]{1,18})(?:\.([0-9]{1,18})0*)?")
_LARGEST_EXPONENT = 100


def read_amount(amount: Amount) -> int:
    if isinstance(amount, bool) or not isinstance(amount, Amount):
        raise TypeError(f'an amount is a str, int or Decimal, such as "0.1", not a {type(amount).__name__}')
    is_spellable = isinstance(amount, Decimal) and abs(amount.adjusted()) < _LARGEST_EXPONENT
    match = _TYPED.fullmatch(f"{amount:f}" if is_spellable else str(amount))
    if match is None:
        raise ValueError(
            "an amount is a plain decimal such as 1.5, with no sign or separator, "
            "and at most 18 digits on each side of the point"
        )
    return int(match[1] + (match[2] or "").ljust(DECIMALS, "0"))


def read_currency(currency: str) -> str:
    if not currency.isascii():
        raise ValueError("a currency is a code such as USDT")
    return currency.strip().upper()


def parse_change(text: str) -> int:
    return -parse_amount(text[1:]) if text.startswith("-") else parse_amount(text)


def to_decimal(amount: int) -> Decimal:
    return Decimal(format_amount(amount))


def to_decimals(texts: Mapping[str, str]) -> dict[str, Decimal]:
    return {name: to_decimal(parse_amount(text)) for name, text in texts.items()}


def total(amounts: Mapping[str, Decimal]) -> int:
    return sum(map(read_amount, amounts.values()))
