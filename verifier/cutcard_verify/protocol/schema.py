"""The members of every signed statement, of a record and of a proof. What does not fit is unreadable.

To add a type of statement, give it a row in STATEMENTS. Published rows never change.
"""

from typing import Any

from cutcard_verify.draws.members import DRAW_STATEMENTS
from cutcard_verify.protocol import shapes, statements
from cutcard_verify.protocol.cut import check_seed
from cutcard_verify.protocol.shapes import Shape, exactly, nullable, one_of, text
from cutcard_verify.protocol.signatures import load_public_key

HASH = shapes.hexadecimal(64)
AMOUNTS = shapes.map_of(shapes.ascii_name, shapes.amount)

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
    statements.ACCEPTANCE: {"commitment": HASH, "currency": text, "bets": AMOUNTS, "client_seed_hash": HASH},
    statements.ROTATION: {"new_key": shapes.spelt(load_public_key)},
    statements.REVERSAL: {"record": HASH, "reason": text},
    **DRAW_STATEMENTS,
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

RECORD = exactly(
    {
        "type": one_of(statements.RECORD),
        "time": shapes.time,
        "commitment": HASH,
        "acceptance": nullable(HASH),
        "ending": one_of("settled", "reshuffled", "expired", "voided"),
        "salt": HASH,
        "deck": text,
        "client_seed": nullable(shapes.spelt(check_seed)),
        "dealt": text,
        "currency": nullable(text),
        "bets": AMOUNTS,
        "decision": nullable(text),
        "returns": AMOUNTS,
    }
)


def any_signed(value: Any) -> None:
    """A signed statement of any known type."""
    statement = value.get("statement") if type(value) is dict else None
    if type(statement) is not dict:
        raise ValueError("this is neither a proof nor a signed statement")
    name = statement.get("type")
    if type(name) is not str or name not in SIGNED:
        raise shapes.ShapeError("statement.type", "is not a type that this version of the verifier knows")
    SIGNED[name](value)
