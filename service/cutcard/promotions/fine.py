"""Fine amounts: ints of 10^-36, which hold the product of two amounts with nothing rounded.

Counted USD (an amount times a rate) and accrued commission (an amount times a share) are fine amounts.
"""

FINE_DECIMALS = 36
FINE_UNIT: int = 10**FINE_DECIMALS


def format_fine(fine: int) -> str:
    whole, fraction = divmod(abs(fine), FINE_UNIT)
    text = f"{whole}.{fraction:036d}".rstrip("0") if fraction else str(whole)
    return "-" + text if fine < 0 else text


def load_fine(stored: str) -> int:
    whole, _, fraction = stored.partition(".")
    return int(whole + fraction.ljust(FINE_DECIMALS, "0"))


def to_sortable(fine: int) -> str:
    """Text whose byte order is the numbers' order, so that an index can rank them."""
    if fine < 0:
        raise ValueError("a period's total went below zero")
    digits = str(fine)
    return f"{len(digits):03d}{digits}"


def from_sortable(stored: str) -> int:
    return int(stored[3:])
