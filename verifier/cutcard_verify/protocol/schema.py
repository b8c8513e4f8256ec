"""The members of every signed statement, of a record and of a proof. What does not fit is unreadable.

To add a type of statement, give it a row in STATEMENTS. Published rows never change.
"""

from typing import Any

from cutcard_verify.draws.members import DRAW_STATEMENTS
from cutcard_verify.money.members import MONEY_STATEMENTS
from cutcard_verify.protocol import shapes, statements
from cutcard_verify.protocol.cut import check_seed
from cutcard_verify.protocol.shapes import Shape, exactly, nullable, one_of, text
from cutcard_verify.protocol.signatures import load_public_key

HASH = shapes.hexadecimal(64)
PLAYER_KEY = shapes.hexadecimal(64)
AMOUNTS = shapes.map_of(shapes.ascii_name, shapes.amount)
SEED = shapes.spelt(check_seed)

_BET_TERMS = {"commitment": HASH, "currency": text, "bets": AMOUNTS, "client_seed_hash": HASH}

STATEMENTS: dict[str, dict[str, Shape]] = {
    statements.COMMITMENT: {
        "house": text,
        "epoch": shapes.time,
        "player": text,
        "table": text,
        "number": shapes.integer(1),
        "rules": HASH,
        "deck_hash": HASH,
        "previous": nullable(HASH),
    },
    statements.ACCEPTANCE: _BET_TERMS,
    statements.ACCEPTANCE_V2: {**_BET_TERMS, "reserved": shapes.amount, "bet": HASH},
    statements.ACCOUNT: {
        "house": text,
        "epoch": shapes.time,
        "player": text,
        "play_key": PLAYER_KEY,
        "withdrawal_key": PLAYER_KEY,
        "decks": shapes.map_of(shapes.ascii_name, shapes.integer(1)),
    },
    statements.ROTATION: {"new_key": shapes.spelt(load_public_key)},
    statements.REVERSAL: {"record": HASH, "reason": text},
    **DRAW_STATEMENTS,
    **MONEY_STATEMENTS,
}
"""Each type's members, beyond the `type`, `key` and `time` that all have."""

SIGNED: dict[str, Shape] = {
    name: exactly(
        {
            "statement": exactly({"type": one_of(name), "key": HASH, "time": shapes.time, **members}),
            "signature": shapes.hexadecimal(),
        }
    )
    for name, members in STATEMENTS.items()
}

PLAYER_STATEMENTS: dict[str, dict[str, Shape]] = {
    statements.BET: {**_BET_TERMS, "reserved": shapes.amount, "nonce": shapes.hexadecimal(32)},
    statements.DECISION: {
        "acceptance": HASH,
        "dealt": text,
        "decision": text,
        "amount": nullable(shapes.amount),
    },
    statements.WITHDRAWAL: {
        "house": text,
        "player": text,
        "currency": text,
        "address": text,
        "reference": text,
        "amount": shapes.amount,
        "fee": shapes.amount,
    },
}
"""What a player signs, beyond `type` and `key`."""

PLAYER_SIGNED: dict[str, Shape] = {
    name: exactly(
        {
            "statement": exactly({"type": one_of(name), "key": PLAYER_KEY, **members}),
            "signature": shapes.hexadecimal(128),
        }
    )
    for name, members in PLAYER_STATEMENTS.items()
}

_RECORD_MEMBERS: dict[str, Shape] = {
    "time": shapes.time,
    "commitment": HASH,
    "acceptance": nullable(HASH),
    "ending": one_of("settled", "reshuffled", "expired", "voided"),
    "salt": HASH,
    "deck": text,
    "client_seed": nullable(SEED),
    "dealt": text,
    "currency": nullable(text),
    "bets": AMOUNTS,
    "decision": nullable(text),
    "returns": AMOUNTS,
}
RECORD = exactly({"type": one_of(statements.RECORD), **_RECORD_MEMBERS})
RECORD_V2 = exactly(
    {"type": one_of(statements.RECORD_V2), **_RECORD_MEMBERS, "signed_decision": nullable(HASH)}
)

UNSIGNED: dict[str, Shape] = {
    statements.EVIDENCE: exactly(
        {"type": text, "summary": text, "code": text, "seen": shapes.map_of(shapes.anything, shapes.anything)}
    ),
    statements.RELAY: exactly(
        {
            "type": text,
            "url": text,
            "round": text,
            "client_seed": SEED,
            "signed": nullable(PLAYER_SIGNED[statements.DECISION]),
        }
    ),
}
"""The lines that a client adds to its evidence, by their `type`."""


def any_signed(value: Any) -> None:
    """A signed statement of any known type."""
    statement = value.get("statement") if type(value) is dict else None
    if type(statement) is not dict:
        raise ValueError("this is neither a proof nor a signed statement")
    name = statement.get("type")
    if type(name) is not str or name not in SIGNED:
        raise shapes.ShapeError("statement.type", "is not a type that this version of the verifier knows")
    SIGNED[name](value)
