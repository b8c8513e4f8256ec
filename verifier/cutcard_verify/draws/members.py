"""The members of a draw's statements, beyond the `type`, `key` and `time` that all statements have."""

from typing import Any

from cutcard_verify.draws import beacon
from cutcard_verify.draws.tickets import MOST_PAGE_ENTRIES, MOST_PRIZES, PSEUDONYM_DIGITS, parse_tickets
from cutcard_verify.protocol import shapes, statements
from cutcard_verify.protocol.shapes import Shape, exactly, list_of, nullable, text

_HASH = shapes.hexadecimal(64)
_PSEUDONYM = shapes.hexadecimal(PSEUDONYM_DIGITS)
_TICKETS = shapes.spelt(parse_tickets)
_ROUND = shapes.integer(1, 2**32)
_NAMES = {"house": text, "draw": text}


def _entry(value: Any) -> None:
    if type(value) is not list or len(value) != 2:
        raise ValueError("must be a list of a pseudonym and its tickets")
    _PSEUDONYM(value[0])
    _TICKETS(value[1])


DRAW_STATEMENTS: dict[str, dict[str, Shape]] = {
    statements.DRAW_OPENING: {
        **_NAMES,
        "start": shapes.time,
        "end": shapes.time,
        "seed_hash": _HASH,
        "currency": text,
        "prizes": list_of(shapes.amount, 1, MOST_PRIZES),
        "beacon": nullable(exactly({"chain": shapes.one_of(beacon.CHAIN), "round": _ROUND})),
    },
    statements.DRAW_PAGE: {**_NAMES, "entries": list_of(_entry, 1, MOST_PAGE_ENTRIES)},
    statements.DRAW_LIST: {
        **_NAMES,
        "opening": _HASH,
        "pages": list_of(_HASH),
        "entrants": shapes.integer(0),
        "tickets": _TICKETS,
        "beacon_round": nullable(_ROUND),
    },
    statements.DRAW_RESULT: {
        **_NAMES,
        "epoch": shapes.time,
        "list": _HASH,
        "seed": _HASH,
        "beacon_signature": nullable(shapes.hexadecimal(beacon.SIGNATURE_DIGITS)),
        "winners": list_of(exactly({"pseudonym": _PSEUDONYM, "withheld": shapes.boolean}), 0, MOST_PRIZES),
    },
    statements.DRAW_CANCELLATION: {**_NAMES, "opening": _HASH},
}
