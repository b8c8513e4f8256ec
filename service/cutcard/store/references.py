"""References: the names that callers give to things, so that a request can be repeated safely.

A thing keeps its reference as it was first sent, since callers compare it with their own records. All the
spellings of one reference have the same key, and the table `reference_spellings` leads from key to spelling.
"""

import re
import unicodedata

from cutcard.base.errors import Code, RefusedError
from cutcard.store.base import Transaction

SPELLINGS = "SELECT spelling FROM reference_spellings WHERE scope = ? AND key = ?"
_ADD = "INSERT INTO reference_spellings (scope, key, spelling, may_have_twins) VALUES (?, ?, ?, ?)"
_HASH = re.compile(r"(?:0x)?([0-9a-f]{64})(?:(:)0*([0-9]+))?", re.IGNORECASE)
# Fillers, joiners, variation selectors and reserved places, which Unicode does not class as formatting.
_DRAWN_AS_NOTHING = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8"
    r"\U000e0000-\U000e0fff]"
)
_PER_STORE = ("players", "deposits", "adjustments", "races", "giveaways")
_PER_PLAYER = ("withdrawals", "commission_claims")


def reference_key(reference: str) -> str:
    """Keys are stored, so a change to this needs a migration."""
    visible = "".join(character for character in reference if not _is_invisible(character))
    key = unicodedata.normalize("NFC", re.sub(r"\s", " ", visible.strip()))
    match = _HASH.fullmatch(key)
    return "".join(match.groups("")).lower() if match else key


async def resolve_reference(
    transaction: Transaction, scope: str, reference: str, *, is_replay: bool = False
) -> str:
    """The spelling under which this reference is stored. A new reference is recorded, and comes back as is.

    `scope` is a table, followed by `:` and the player where each player has their own references. The caller
    holds a lock on the scope or on the key.

    Version 1.0.0 took each spelling for another thing. Each of such twins still answers to its own spelling,
    and a replay keeps them apart, since the money of each did move.
    """
    key = reference_key(reference)
    query = "SELECT * FROM reference_spellings WHERE scope = ? AND key = ? ORDER BY seq"
    spellings = await transaction.rows(query, scope, key)
    if any(row["spelling"] == reference for row in spellings):
        return reference
    if not is_replay and (hidden := next(filter(_is_invisible, reference), None)):
        detail = f"reference: it holds an invisible character, U+{ord(hidden):04X}. Remove that."
        raise RefusedError(Code.INVALID_REQUEST, detail, "reference")
    for row in spellings:
        if not (is_replay and row["may_have_twins"]):
            return str(row["spelling"])
    transaction.write(_ADD, scope, key, reference, int(is_replay))
    return reference


async def record_stored_references(transaction: Transaction) -> None:
    """Fills the table when a migration makes it, a page at a time."""
    for table in (*_PER_STORE, *_PER_PLAYER):
        scope = f"'{table}:' || player" if table in _PER_PLAYER else f"'{table}'"
        order, last = ("id", "") if table in ("races", "giveaways") else ("seq", 0)
        query = (
            f"SELECT {order}, {scope}, reference FROM {table} "
            f"WHERE {order} > ? AND reference IS NOT NULL ORDER BY {order} LIMIT 10000"
        )
        while rows := await transaction.rows(query, last):
            await transaction.write_many(_ADD, [(row[1], reference_key(row[2]), row[2], 1) for row in rows])
            last = rows[-1][0]


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or bool(_DRAWN_AS_NOTHING.match(character))
