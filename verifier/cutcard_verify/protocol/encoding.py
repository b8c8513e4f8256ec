"""How values are spelt and hashed.

In memory an amount is an int of 10^-18 coin, whatever its currency, and a time is an int of Unix
milliseconds. Each has exactly one spelling, so equal values always hash alike.
"""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from hashlib import sha256
from typing import Any

Json = dict[str, Any]

DECIMALS = 18
COIN: int = 10**DECIMALS

_AMOUNT = re.compile(r"(0|[1-9][0-9]{0,17})(?:\.([0-9]{0,17}[1-9]))?")
_SUM = re.compile(r"(?!-0$)(-?(?:0|[1-9][0-9]{0,29}))(?:\.([0-9]{0,17}[1-9]))?")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):\d\d:\d\d\.\d{3}Z", re.ASCII)
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_encode = json.JSONEncoder(
    sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False, check_circular=False
).encode


def canonical(value: Any) -> bytes:
    """The RFC 8785 form of a value whose member names are ASCII and whose numbers are small integers."""
    return _encode(value).encode()


def hash_text(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def digest(value: Any) -> str:
    return sha256(canonical(value)).hexdigest()


@lru_cache(maxsize=1024, typed=True)
def parse_amount(text: str) -> int:
    match = _AMOUNT.fullmatch(text)
    if match is None:
        raise ValueError(
            "an amount is a decimal such as 0.25, with no sign, exponent or needless zero, "
            "and at most 18 digits on each side of the point"
        )
    whole, fraction = match.groups("")
    return int(whole + fraction.ljust(DECIMALS, "0"))


@lru_cache(maxsize=1024, typed=True)
def parse_sum(text: str) -> int:
    """An amount that may have a minus sign, and up to 30 digits before the point."""
    match = _SUM.fullmatch(text)
    if match is None:
        raise ValueError(
            "a sum is a decimal such as 0.25 or -3, with no plus sign, exponent or needless zero, "
            "and at most 30 digits before the point and 18 after it"
        )
    whole, fraction = match.groups("")
    return int(whole + fraction.ljust(DECIMALS, "0"))


# A round spells the same few amounts and times over and over.
@lru_cache(maxsize=1024, typed=True)
def format_amount(amount: int) -> str:
    """The protocol's spelling. Only ledgers and reports hold negatives, which get a leading minus."""
    whole, fraction = divmod(abs(amount), COIN)
    text = f"{whole}.{fraction:018d}".rstrip("0") if fraction else str(whole)
    return "-" + text if amount < 0 else text


def parse_amounts(texts: Mapping[str, str]) -> dict[str, int]:
    return {name: parse_amount(text) for name, text in texts.items()}


def format_amounts(amounts: Mapping[str, int]) -> dict[str, str]:
    return {name: format_amount(amount) for name, amount in amounts.items()}


@lru_cache(maxsize=1024, typed=True)
def parse_time(text: str) -> int:
    if _TIME.fullmatch(text) is None:
        raise ValueError("a time is written in UTC as 2026-01-01T00:00:00.000Z")
    return (datetime.fromisoformat(text) - _UNIX_EPOCH) // _MILLISECOND


@lru_cache(maxsize=1024, typed=True)
def format_time(milliseconds: int) -> str:
    moment = _UNIX_EPOCH + milliseconds * _MILLISECOND
    return moment.isoformat(timespec="milliseconds").removesuffix("+00:00") + "Z"
