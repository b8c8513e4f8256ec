"""Tickets are counted in shares, which are ints of 10^-36 ticket, so that no fraction is ever rounded."""

import re
from collections.abc import Sequence

from cutcard_verify.protocol.encoding import hash_text

PSEUDONYM_DIGITS = 16
MOST_PAGE_ENTRIES = 1000
MOST_PRIZES = 100

Entries = Sequence[Sequence[str]]
"""Each is a pseudonym and its tickets."""

_DECIMALS = 36
_TICKETS = re.compile(r"(0|[1-9][0-9]{0,59})(?:\.([0-9]{0,35}[1-9]))?")


def parse_tickets(text: str) -> int:
    match = _TICKETS.fullmatch(text)
    if match is None:
        raise ValueError(
            "tickets are a decimal such as 12.5, with no sign, exponent or needless zero, "
            "and at most 60 digits before the point and 36 after it"
        )
    whole, fraction = match.groups("")
    return int(whole + fraction.ljust(_DECIMALS, "0"))


def format_tickets(shares: int) -> str:
    whole, fraction = divmod(shares, 10**_DECIMALS)
    return f"{whole}.{fraction:0{_DECIMALS}d}".rstrip("0") if fraction else str(whole)


def total_shares(entries: Entries) -> int:
    return sum(parse_tickets(tickets) for _, tickets in entries)


def pseudonym(draw: str, player: str) -> str:
    return hash_text(f"{draw}:{player}")[:PSEUDONYM_DIGITS]
