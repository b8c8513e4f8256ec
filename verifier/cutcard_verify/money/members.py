"""The members of the statements about money, and of the two lines that the house signs for by digest."""

from cutcard_verify.protocol import shapes, statements
from cutcard_verify.protocol.encoding import parse_sum, parse_time
from cutcard_verify.protocol.shapes import Shape, ascii_name, exactly, list_of, map_of, nullable, one_of, text

ACCOUNTS = ("available", "held", "withdraw_only", "in_play", "debt")
LONGEST_PATH = 64

_HASH = shapes.hexadecimal(64)
_SUM = shapes.spelt(parse_sum)
_FIGURES = exactly(dict.fromkeys(ACCOUNTS, _SUM))
_STEP = exactly({"side": one_of("left", "right"), "hash": _HASH, "sum": _SUM})
_LEAF = exactly(
    {"currency": ascii_name, "amount": _SUM, "salt": _HASH, "path": list_of(_STEP, 0, LONGEST_PATH)}
)
_POSITION: dict[str, Shape] = {
    "house": text,
    "epoch": shapes.time,
    "player": text,
    "number": shapes.integer(0),
    "head": nullable(_HASH),
}


def _parse_day(day: str) -> None:
    try:
        parse_time(f"{day}T00:00:00.000Z")
    except ValueError:
        raise ValueError("a day is written as 2026-01-01") from None


MONEY_STATEMENTS: dict[str, dict[str, Shape]] = {
    statements.BALANCES: {
        **_POSITION,
        "balances": map_of(ascii_name, _FIGURES),
        "addresses": map_of(ascii_name, text),
        "decks": map_of(ascii_name, shapes.integer(1)),
        "restores": list_of(exactly({"epoch": shapes.time, "reconciled": nullable(shapes.time)})),
        "covers": nullable(
            exactly({"after": shapes.integer(0), "proofs": shapes.integer(0), "lines": list_of(_HASH)})
        ),
    },
    statements.PAYOUT: {
        **_POSITION,
        "withdrawal": text,
        "currency": text,
        "amount": shapes.amount,
        "fee": shapes.amount,
        "address": text,
        "reference": text,
        "request": nullable(_HASH),
        "state": text,
        "transaction_id": nullable(text),
    },
    statements.LIABILITIES: {
        "house": text,
        "epoch": shapes.time,
        "day": shapes.spelt(_parse_day),
        "number": shapes.integer(1),
        "previous": nullable(_HASH),
        "currencies": map_of(ascii_name, exactly({"hash": _HASH, "total": _SUM})),
    },
    statements.INCLUSION: {**_POSITION, "root": _HASH, "leaves": list_of(_LEAF)},
}

MONEY_LINES: dict[str, Shape] = {
    statements.ENTRY: exactly(
        {
            "type": one_of(statements.ENTRY),
            "player": text,
            "number": shapes.integer(1),
            "time": shapes.time,
            "currency": ascii_name,
            "cause": text,
            "subject": text,
            "reason": nullable(text),
            "reference": nullable(text),
            "change": _FIGURES,
            "previous": nullable(_HASH),
        }
    ),
    statements.EXPORT: exactly(
        {"type": one_of(statements.EXPORT), "house": text, "player": text, "time": shapes.time}
    ),
}
