"""Holds what the house says of a round against what the player sent and saw. No I/O."""

from cutcard.client.errors import RefusedError, require
from cutcard.client.journal import Wager
from cutcard.client.witness import now_ms
from cutcard_verify.checks import Proof
from cutcard_verify.checks.conduct import describe_amounts
from cutcard_verify.games.game import Game
from cutcard_verify.protocol.encoding import Json, digest, hash_text, parse_amount, parse_amounts, parse_time
from cutcard_verify.protocol.statements import EXPIRY_MS, SEAL_TIMEOUT_MS

_CLOCK_MARGIN_MS = 5 * 60 * 1000


def is_too_late_for_seed(wager: Wager) -> bool:
    """A house that gets a seed late could see the cards and then void. We judge by our own clock."""
    return wager.acceptance is not None and _has_waited(wager, wager.acceptance["statement"], SEAL_TIMEOUT_MS)


def time_of_acceptance(acceptance: Json, wager: Wager) -> int:
    """By our clock. The house's may be wrong, so its time is held between our bet and now."""
    return min(max(parse_time(acceptance["time"]), wager.since or 0), now_ms())


def _has_waited(wager: Wager, statement: Json, wait_ms: int) -> bool:
    """The statement's time counts only for a round that was begun elsewhere, which we did not time."""
    return now_ms() >= (wager.since or parse_time(statement["time"])) + wait_ms - _CLOCK_MARGIN_MS


def compare_acceptance(acceptance: Json, wager: Wager, commitment: Json) -> None:
    require(acceptance["commitment"] == digest(commitment), "fork", "it accepted the bet for another deck")
    _compare_stakes(acceptance, wager.currency, parse_amounts(wager.bets))
    is_our_seed = acceptance["client_seed_hash"] == hash_text(wager.seed or "")
    require(is_our_seed, "seed", "it sealed the bet with a seed other than ours")


def compare_open_round(view: Json, wager: Wager, game: Game) -> list[str]:
    """Gives the cards that are face up."""
    require(wager.seed is None or wager.seed_sent, "seed", "it dealt before it had our seed")
    bets = parse_amounts(wager.bets)
    _compare_stakes(view, wager.currency, bets)
    shown = [card for place in game.layout([]) for card in view["cards"][place]]
    is_a_hand = len(shown) == len(game.shown(game.deck)) and all(card in game.deck for card in shown)
    require(is_a_hand and game.choices(shown, bets), "cards", f"it asks for a decision on the cards {shown}")
    _compare_cards(wager, shown)
    return shown


def compare_refusal(refusal: RefusedError, wager: Wager) -> None:
    """The house knows the next card, so it may refuse a decision only for a reason that we can see too."""
    excuses: set[str] = set()
    if wager.raised:
        excuses |= {"player-limit", "account-restricted", "insufficient-funds"}
        excuses |= {"invalid-request"} if wager.raised != wager.bets["ante"] else set()
    require(refusal.code in excuses, "decision", f"it offered {wager.decision}, and refused it: {refusal}")


def compare_proof(proof: Proof, view: Json, wager: Wager) -> None:
    record, game = proof.record, proof.game
    if wager.acceptance:
        is_kept = proof.acceptance == wager.acceptance["statement"]
        require(is_kept, "acceptance", "the proof does not hold the acceptance that it signed")
    _compare_seed(proof, wager)
    _compare_decision(proof, wager)
    dealt = record["dealt"].split()
    _compare_cards(wager, game.shown(dealt))
    require(view["cards"] == game.layout(dealt), "cards", f"it shows other cards than its proof's {dealt}")
    _compare_stakes(view, wager.currency, proof.bets)
    require(view["returns"] == record["returns"], "payout", "it shows other returns than its proof's")
    _compare_ending(proof, wager)


def _compare_seed(proof: Proof, wager: Wager) -> None:
    used = proof.record["client_seed"]
    was_never_dealt = used is None and wager.sealed and proof.record["ending"] == "voided"
    if wager.seed is not None and not was_never_dealt:
        require(used == wager.seed, "seed", "it did not cut the deck with our seed")


def _compare_decision(proof: Proof, wager: Wager) -> None:
    opening, decision = parse_amounts(wager.bets), proof.record["decision"]
    raised = proof.bets.get("raise")
    if wager.decision and decision:
        require(decision == wager.decision, "decision", f"we chose {wager.decision}, but it put {decision}")
        raised = parse_amount(wager.raised) if wager.raised else None
    recorded_opening = {name: proof.bets[name] for name in proof.game.opening_bets if name in proof.bets}
    placed = proof.game.place(opening, decision, raised) if decision and recorded_opening == opening else None
    _compare_stakes(proof.record, wager.currency, placed or opening)


def _compare_ending(proof: Proof, wager: Wager) -> None:
    if proof.record["ending"] == "voided" and wager.seed_sent and wager.shown is None:
        may_have_been_lost = proof.record["client_seed"] is None and is_too_late_for_seed(wager)
        require(may_have_been_lost, "voided", "it voided the round after we had sent the seed")
    if proof.record["ending"] == "expired":
        is_due = _has_waited(wager, proof.acceptance or proof.commitment, EXPIRY_MS)
        require(is_due, "expired", "it let the round expire before 90 days had passed")


def _compare_stakes(reported: Json, currency: str, bets: dict[str, int]) -> None:
    reported_bets = parse_amounts(reported["bets"])
    require(
        (reported["currency"], reported_bets) == (currency, bets),
        "bet",
        f"we bet {describe_amounts(bets)} in {currency}, "
        f"but it put {describe_amounts(reported_bets)} in {reported['currency']}",
    )


def _compare_cards(wager: Wager, cards: list[str]) -> None:
    before, now = " ".join(wager.shown or ()), " ".join(cards) or "none"
    require(wager.shown in (None, cards), "cards", f"it showed {before}, but now says the cards are {now}")
