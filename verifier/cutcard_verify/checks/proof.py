"""A proof's first four checks: is this what the house signed? Failing them says nothing of the house."""

import marshal
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import Any

from cutcard_verify.checks.errors import CheckError, UnreadableError, require_shape
from cutcard_verify.checks.keyring import Keyring
from cutcard_verify.games.game import Game
from cutcard_verify.games.rules import read_rules
from cutcard_verify.protocol import schema, shapes
from cutcard_verify.protocol.encoding import Json, digest, parse_amounts
from cutcard_verify.protocol.statements import (
    ACCEPTANCE,
    ACCEPTANCE_V2,
    BET,
    COMMITMENT,
    DECISION,
    PROOF,
    PROOF_V2,
)

seat_of = itemgetter("house", "epoch", "player", "table")

_UNSIGNED_ROUND: dict[str, shapes.Shape] = {
    "type": shapes.one_of(PROOF, PROOF_V2),  # which has chosen between these two shapes
    "rules": shapes.anything,  # read by _read_rules, once for each table
    "commitment": shapes.anything,  # not read again where the keyring recalls it
    "acceptance": shapes.nullable(schema.SIGNED[ACCEPTANCE]),
    "record": schema.RECORD,
    "receipt": schema.SIGNED[COMMITMENT],
}
_SIGNED_ROUND = _UNSIGNED_ROUND | {
    "bet": schema.PLAYER_SIGNED[BET],
    "acceptance": schema.SIGNED[ACCEPTANCE_V2],
    "decision": shapes.nullable(schema.PLAYER_SIGNED[DECISION]),
    "record": schema.RECORD_V2,
}
_PROOF_OF_KNOWN_COMMITMENT = {PROOF: shapes.exactly(_UNSIGNED_ROUND), PROOF_V2: shapes.exactly(_SIGNED_ROUND)}
_PROOF = {
    name: shapes.exactly(members | {"commitment": schema.SIGNED[COMMITMENT]})
    for name, members in ((PROOF, _UNSIGNED_ROUND), (PROOF_V2, _SIGNED_ROUND))
}


@dataclass(slots=True)
class Proof:
    """A proof whose every part the house has signed for. Its statements are without their signatures."""

    game: Game
    commitment: Json
    acceptance: Json | None
    record: Json
    receipt: Json
    receipt_digest: str
    bets: dict[str, int]
    returns: dict[str, int]
    bet: Json | None = None
    """In a signed round, the whole PlayerSigned bet."""
    decision: Json | None = None
    """The whole PlayerSigned decision, where there is one."""

    @property
    def player_key(self) -> str | None:
        """The key that signed the bet; None in an unsigned round."""
        return self.bet["statement"]["key"] if self.bet else None

    @property
    def commitment_digest(self) -> str:
        return str(self.record["commitment"])

    @property
    def record_digest(self) -> str:
        return str(self.receipt["previous"])


def authenticate(value: Any, keyring: Keyring) -> Proof:
    members = value if type(value) is dict else {}
    known = keyring.recall(members.get("commitment"))
    version = PROOF_V2 if members.get("type") == PROOF_V2 else PROOF
    require_shape((_PROOF_OF_KNOWN_COMMITMENT if known else _PROOF)[version], value)
    game, rules_digest = _read_rules(value["rules"])
    commitment, acceptance, receipt = value["commitment"], value["acceptance"], value["receipt"]

    for role in ("commitment", "acceptance", "receipt"):
        if value[role]:
            keyring.require_trust(value[role], role)
    commitment_digest = known or keyring.require_signature(commitment, "commitment")
    acceptance_digest = acceptance and keyring.require_signature(acceptance, "acceptance")
    receipt_digest = keyring.recall(receipt) or keyring.require_signature(receipt, "receipt")

    if rules_digest != commitment["statement"]["rules"]:
        raise CheckError("rules", "the rules in this proof are not the ones that the commitment names")
    record = value["record"]
    _check_record_links(record, commitment_digest, acceptance_digest)
    _check_receipt_links(receipt["statement"], commitment["statement"], record)
    if version == PROOF_V2:
        _check_player_links(value)
    return Proof(
        game,
        commitment["statement"],
        acceptance and acceptance["statement"],
        record,
        receipt["statement"],
        receipt_digest,
        parse_amounts(record["bets"]),
        parse_amounts(record["returns"]),
        value.get("bet"),
        value.get("decision"),
    )


def _check_record_links(record: Json, commitment_digest: str, acceptance_digest: str | None) -> None:
    if record["commitment"] != commitment_digest:
        raise CheckError("link", "the record belongs to another commitment")
    if record["acceptance"] != acceptance_digest:
        raise CheckError("link", "the proof's acceptance is not the one that the record names")


def _check_receipt_links(receipt: Json, commitment: Json, record: Json) -> None:
    if seat_of(receipt) != seat_of(commitment) or receipt["rules"] != commitment["rules"]:
        raise CheckError("link", "the receipt is for another seat or other rules")
    if receipt["number"] != commitment["number"] + 1:
        raise CheckError("link", "the receipt is not the commitment to the next deck")
    if receipt["previous"] != digest(record):
        raise CheckError("link", "the record is not the one that the receipt signs for")


def _check_player_links(proof: Json) -> None:
    if digest(proof["bet"]) != proof["acceptance"]["statement"]["bet"]:
        raise CheckError("link", "the proof's bet is not the one that the acceptance names")
    if (proof["decision"] and digest(proof["decision"])) != proof["record"]["signed_decision"]:
        raise CheckError("link", "the proof's decision is not the one that the record names")


def _read_rules(document: Any) -> tuple[Game, str]:
    try:
        # As a cache key this is far cheaper than JSON, and unlike == it tells true from 1 and 1.0.
        return _read_marshalled_rules(marshal.dumps(document, 2))
    except ValueError as error:
        raise UnreadableError(str(shapes.within("rules", error))) from None


@lru_cache(maxsize=32)
def _read_marshalled_rules(marshalled: bytes) -> tuple[Game, str]:
    game = read_rules(marshal.loads(marshalled))
    return game, digest(game.document)
