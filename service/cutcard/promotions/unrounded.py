"""Unrounded amounts: ints of 10^-36, which hold the product of two amounts exactly.

Counted USD (an amount times a rate) and accrued commission (an amount times a share) are kept this way.
"""

from typing import Annotated

from cutcard.base.fields import AmountText, about

UsdText = Annotated[AmountText, about("US dollars, exact, with up to 36 decimals.", examples=["1250.075"])]
_DECIMALS = 36


def format_unrounded(amount: int) -> str:
    whole, fraction = divmod(abs(amount), 10**_DECIMALS)
    text = f"{whole}.{fraction:0{_DECIMALS}d}".rstrip("0") if fraction else str(whole)
    return "-" + text if amount < 0 else text


def load_unrounded(stored: str) -> int:
    whole, _, fraction = stored.partition(".")
    return int(whole + fraction.ljust(_DECIMALS, "0"))


def to_sortable(amount: int) -> str:
    """Text whose byte order is the numbers' order, so that an index can rank them."""
    if amount < 0:
        raise ValueError("a period's total went below zero")
    digits = str(amount)
    return f"{len(digits):03d}{digits}"


def from_sortable(stored: str) -> int:
    return int(stored[3:])
