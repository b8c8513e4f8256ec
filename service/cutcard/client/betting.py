"""Makes the wager for a new bet. A seed is for one bet on one deck, whether that is played or refused."""

import secrets

from cutcard.client import ledger_check
from cutcard.client.journal import Wager
from cutcard.client.witness import Witness, now_ms
from cutcard_verify.protocol.encoding import Json, digest, format_amount, hash_text, parse_amount
from cutcard_verify.protocol.statements import BET

_SEED_BYTES = 32
_NONCE_BYTES = 16


def new_wager(
    witness: Witness, commitment: Json, currency: str, bets: dict[str, str], reserved: int, *, seal: bool
) -> Wager:
    """Signed, and so sealed, wherever the player has a play secret."""
    play, position = witness.identity.play, ledger_check.position(witness)
    if play is None:
        seed = secrets.token_hex(_SEED_BYTES)
        return Wager(currency, bets, seal, seed, position, seed_sent=not seal, since=now_ms())
    deck, nonce = digest(commitment["statement"]), secrets.token_hex(_NONCE_BYTES)
    seed = play.seed(deck, nonce)
    statement = {
        "type": BET,
        "commitment": deck,
        "currency": currency,
        "bets": bets,
        "client_seed_hash": hash_text(seed),
        "reserved": format_amount(reserved),
        "nonce": nonce,
    }
    return Wager(currency, bets, True, seed, position, since=now_ms(), bet=play.key.sign(statement))


def room_to_stake(witness: Witness, currency: str) -> int:
    """The most that the balance and the player's own limits let a round take."""
    balances, _ = ledger_check.read_balances(witness)
    remaining = [
        limit["remaining"]
        for limit in witness.transport.get("/v1/limits")["limits"]
        if limit["currency"] == currency and limit["kind"] in ("wager", "loss")
    ]
    return min(map(parse_amount, [balances[currency]["available"], *remaining]))
