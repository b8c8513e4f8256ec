"""All that the checks across lines need to know of one proof: small, and cheap to pass between processes."""

from typing import NamedTuple

from cutcard_verify.checks.conduct import check_conduct, was_dealt
from cutcard_verify.checks.errors import CheckError
from cutcard_verify.checks.proof import Proof, seat_of
from cutcard_verify.protocol.encoding import Json

Seat = tuple[str, str, str, str]
"""House, epoch, player and table."""


class Summary(NamedTuple):
    seat: Seat
    number: int
    round_id: str
    rules: Json
    rules_digest: str
    commitment: bytes
    acceptance: bytes | None
    record: bytes
    receipt: bytes
    seed: str | None
    ending: str
    weakness: str | None
    """The warning for a round that was dealt without a seal."""
    player_key: str | None
    """The key that signed the bet, in a signed round."""
    time: str
    currency: str
    staked: int
    returned: int
    failure: tuple[str, str] | None
    """The code and message of the error that the proof shows by itself."""


def summarize(proof: Proof) -> Summary:
    """Check the house's conduct in an authentic proof."""
    record, failure, weakness = proof.record, None, None
    try:
        check_conduct(proof)
    except CheckError as error:
        failure = error.code, error.message
    if proof.acceptance is None and was_dealt(proof):
        weakness = "uncut" if record["client_seed"] is None else "unsealed"
    return Summary(
        seat_of(proof.commitment),
        proof.commitment["number"],
        "rnd_" + proof.commitment["deck_hash"][:24],
        proof.game.document,
        proof.commitment["rules"],
        bytes.fromhex(record["commitment"]),
        record["acceptance"] and bytes.fromhex(record["acceptance"]),
        bytes.fromhex(proof.record_digest),
        bytes.fromhex(proof.receipt_digest),
        record["client_seed"],
        record["ending"],
        weakness,
        proof.player_key,
        record["time"],
        record["currency"],
        sum(proof.bets.values()),
        sum(proof.returns.values()),
        failure,
    )
