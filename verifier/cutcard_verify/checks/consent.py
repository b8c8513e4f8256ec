"""Did the player sign for what the house says that they did?

The house names each of the player's statements by a digest that covers its signature too. So a bad signature
here is one that the house took, and every failure is the house's.
"""

from cutcard_verify.checks.errors import CheckError
from cutcard_verify.checks.proof import Proof
from cutcard_verify.protocol.encoding import Json
from cutcard_verify.protocol.player_signatures import is_signed_by_player

_TERMS_OF_A_BET = {
    "commitment": "deck",
    "currency": "currency",
    "bets": "stakes",
    "client_seed_hash": "seed's hash",
    "reserved": "amount reserved",
}


def check_consent(proof: Proof, shown: list[str]) -> None:
    """`shown` is what the cut deck puts face up before the decision. An unsigned round passes."""
    if proof.bet and proof.acceptance:
        check_accepted_bet(proof.bet, proof.acceptance)
        _check_decision(proof, " ".join(shown))


def check_accepted_bet(bet: Json, acceptance: Json) -> None:
    """Hold an acceptance's statement against the PlayerSigned bet that it names."""
    if not is_signed_by_player(bet):
        raise CheckError("consent", "the house accepted a bet whose signature does not verify")
    for member, term in _TERMS_OF_A_BET.items():
        if bet["statement"][member] != acceptance[member]:
            raise CheckError("consent", f"the signed bet and the house's acceptance disagree on the {term}")


def describe_decision(decision: str | None, amount: str | None) -> str:
    return (decision or "no decision")[:40] + (f" {amount}" if amount else "")


def _check_decision(proof: Proof, shown: str) -> None:
    record = proof.record
    recorded = record["decision"], record["bets"].get("raise")
    if proof.decision is None:
        if record["decision"] is not None:
            message = f"the record says {describe_decision(*recorded)}, but names no signed decision"
            raise CheckError("consent", message)
        return
    if not is_signed_by_player(proof.decision):
        raise CheckError("consent", "the house took a decision whose signature does not verify")
    statement = proof.decision["statement"]
    if statement["key"] != proof.player_key:
        raise CheckError("consent", "the decision is signed by another key than the bet")
    if statement["acceptance"] != record["acceptance"]:
        raise CheckError("consent", "the decision was signed for another round")
    if statement["dealt"] != shown:
        seen = f"the player decided on {statement['dealt'][:60] or 'no cards'}"
        raise CheckError("consent", f"{seen}, but the cut deck gives {shown or 'nothing'}")
    signed = statement["decision"], statement["amount"]
    if signed != recorded:
        chosen = f"the player signed {describe_decision(*signed)}"
        raise CheckError("consent", f"{chosen}, but the record says {describe_decision(*recorded)}")
