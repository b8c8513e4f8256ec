"""Currencies and amounts.

In memory every amount is an `int` of 10^-18 coin, whatever its currency. In the store it is decimal
text in whole coins, which SQL never adds up: SQLite would do that in floating point.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

import orjson

from cutcard.base.errors import Code, RefusedError
from cutcard_verify.protocol.encoding import format_amounts

DECIMALS = {"ETH": 18, "BTC": 8, "TRX": 6, "USDT": 6, "DOGE": 8, "LTC": 8, "UNI": 18, "APE": 18, "CRV": 18}
CURRENCIES = tuple(DECIMALS)
SMALLEST_UNIT: dict[str, int] = {currency: 10 ** (18 - decimals) for currency, decimals in DECIMALS.items()}

TYPED_AMOUNT = r"^0*([0-9]{1,18})(?:\.([0-9]{1,18})0*)?$"
_typed_amount = re.compile(TYPED_AMOUNT)


def read_typed_amount(value: object) -> int:
    """Reads an amount that a person or a program typed: needless zeros pass, and nothing is rounded."""
    if not isinstance(value, str):
        raise ValueError('an amount is a string: quote it, as in "0.1"')
    match = _typed_amount.fullmatch(value)
    if match is None:
        raise ValueError(
            'an amount is a plain decimal such as "1.5": no sign, exponent or separator, '
            "and at most 18 digits on each side of the point"
        )
    return int(match[1] + (match[2] or "").ljust(18, "0"))


def read_currency(value: object) -> str:
    if isinstance(value, str) and value.isascii() and value.upper() in DECIMALS:
        return value.upper()
    raise ValueError(f"the currency is one of {', '.join(CURRENCIES)}")


def require_whole_units(amount: int, currency: str, member: str) -> None:
    if amount % SMALLEST_UNIT[currency]:
        detail = f"{member}: {currency} has {DECIMALS[currency]} decimals, and nothing is rounded."
        raise RefusedError(Code.INVALID_REQUEST, detail, member)


@lru_cache(maxsize=1024)
def load_amount(stored: str) -> int:
    """The inverse of `format_amount`, for text that we wrote. It may be negative."""
    whole, _, fraction = stored.partition(".")
    return int(whole + fraction.ljust(18, "0"))


def load_amounts(stored: str) -> dict[str, int]:
    return {name: load_amount(amount) for name, amount in orjson.loads(stored).items()}


def dump_amounts(amounts: Mapping[str, int]) -> str:
    return orjson.dumps(format_amounts(dict(amounts))).decode()
