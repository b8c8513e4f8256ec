"""A proof's remaining checks, in the protocol's order: did the house deal and pay as it promised?

They run only on what the house has signed for, so every failure here is the house's.
"""

from functools import lru_cache
from typing import Any

from cutcard_verify.checks.consent import check_consent
from cutcard_verify.checks.errors import CheckError
from cutcard_verify.checks.keyring import Keyring
from cutcard_verify.checks.proof import Proof, authenticate
from cutcard_verify.games.game import Bets, Game, IllegalPlay
from cutcard_verify.protocol.cut import cut, deck_hash
from cutcard_verify.protocol.encoding import format_amount, hash_text, parse_amount, parse_amounts, parse_time
from cutcard_verify.protocol.statements import EXPIRY_MS

_LATER_BETS = ("play", "raise")
_CLOCK_ALLOWANCE_MS = 24 * 60 * 60 * 1000


def check_proof(value: Any, keyring: Keyring) -> Proof:
    """Run every check that one proof allows by itself, and give its parts."""
    proof = authenticate(value, keyring)
    check_conduct(proof)
    return proof


def check_conduct(proof: Proof) -> None:
    record = proof.record
    opening = {name: stake for name, stake in proof.bets.items() if name not in _LATER_BETS}
    deck = _check_deck(proof)
    _check_acceptance(proof, opening)
    cards = cut(deck, record["salt"], record["client_seed"]) if was_dealt(proof) else []
    _check_dealt(proof, cards)
    check_consent(proof, proof.game.shown(cards))
    try:
        owed = _returns_owed(proof, cards, opening)
    except IllegalPlay as error:
        raise CheckError("illegal", str(error)) from None
    if proof.returns != owed:
        paid = f"the house returned {describe_amounts(proof.returns)}"
        raise CheckError("payout", f"{paid}, but the rules give {describe_amounts(owed)}")


def was_dealt(proof: Proof) -> bool:
    seed_never_came = proof.acceptance is not None and proof.record["client_seed"] is None
    return proof.record["ending"] != "reshuffled" and not seed_never_came


def describe_amounts(amounts: Bets) -> str:
    return ", ".join(f"{name} {format_amount(amounts[name])}" for name in sorted(amounts)) or "nothing"


def _check_deck(proof: Proof) -> list[str]:
    record = proof.record
    if deck_hash(record["salt"], record["deck"]) != proof.commitment["deck_hash"]:
        raise CheckError("deck-hash", "the revealed salt and deck are not what the house committed to")
    deck: list[str] = record["deck"].split(" ")
    if not _is_whole_deck(deck, proof.game):
        raise CheckError("deck", f"the deck is not exactly the table's {len(proof.game.deck)} cards")
    return deck


def _is_whole_deck(deck: list[str], game: Game) -> bool:
    distinct = _distinct_cards(game)
    if len(distinct) == len(game.deck):
        return len(deck) == len(distinct) and distinct == set(deck)
    return sorted(deck) == sorted(game.deck)


@lru_cache(maxsize=32)
def _distinct_cards(game: Game) -> frozenset[str]:
    return frozenset(game.deck)


def _check_acceptance(proof: Proof, opening: Bets) -> None:
    acceptance, record = proof.acceptance, proof.record
    if acceptance is None:
        return
    if acceptance["commitment"] != record["commitment"]:
        raise CheckError("acceptance", "the bet was accepted for another deck")
    if acceptance["currency"] != record["currency"] or parse_amounts(acceptance["bets"]) != opening:
        raise CheckError("acceptance", "the record's currency or opening bets are not the ones accepted")
    if record["client_seed"] is None:
        if record["ending"] != "voided":
            raise CheckError("acceptance", "a sealed round that got no seed must be voided")
    elif hash_text(record["client_seed"]) != acceptance["client_seed_hash"]:
        raise CheckError("acceptance", "the deck was cut with a seed other than the sealed one")


def _check_dealt(proof: Proof, cards: list[str]) -> None:
    ending = proof.record["ending"]
    if not cards or ending == "voided":
        face_up = proof.game.shown(cards)
    else:
        face_up = proof.game.revealed(cards, expired=ending == "expired")
    due, dealt = " ".join(face_up), proof.record["dealt"]
    if dealt != due:
        message = f"the house dealt {dealt[:60] or 'nothing'}, but the cut deck gives {due or 'nothing'}"
        raise CheckError("dealt", message)


def _returns_owed(proof: Proof, cards: list[str], opening: Bets) -> Bets:
    """What the rules give back. Raises IllegalPlay where they do not allow the round at all."""
    record, game = proof.record, proof.game
    currency, decision = record["currency"], record["decision"]
    if record["ending"] == "reshuffled":
        if proof.bets or (currency, decision, record["client_seed"]) != (None, None, None):
            raise IllegalPlay("bets", "a reshuffled deck can have no bet, currency, seed or decision")
        return {}
    if currency is None:
        raise IllegalPlay("bets", "the bets have no currency")
    game.check_bets(opening, currency)
    placed = opening if decision is None else game.place(opening, decision, proof.bets.get("raise"))
    if placed != proof.bets:
        allowed = f"{decision or 'no decision'} makes the bets {describe_amounts(placed)}"
        raise IllegalPlay("bets", f"{allowed}, but the record has {describe_amounts(proof.bets)}")
    if proof.bet:
        _check_reserved(proof, opening, parse_amount(proof.bet["statement"]["reserved"]))
    if record["ending"] == "settled":
        return game.settle(cards, placed, decision, currency).returns
    return _returns_of_unfinished(proof, cards)


def _check_reserved(proof: Proof, opening: Bets, reserved: int) -> None:
    proof.game.check_reserved(opening, reserved)
    if proof.bets.get("raise", 0) > reserved:
        raise IllegalPlay("amount", f"the raise is above the {format_amount(reserved)} that was reserved")


def _returns_of_unfinished(proof: Proof, cards: list[str]) -> Bets:
    record, game = proof.record, proof.game
    if record["decision"] is not None:
        raise IllegalPlay("decision", f"the round was {record['ending']} after the player had decided")
    if cards and not game.choices(cards, proof.bets):
        raise IllegalPlay("decision", f"the round was {record['ending']} though it had ended at the deal")
    if record["ending"] == "expired":
        _check_90_days_passed(proof, "the round expired")
        return game.expire(cards, proof.bets, record["currency"]).returns
    if proof.bet:
        if cards:
            raise IllegalPlay("decision", "a signed round was voided after its cards were dealt")
        _check_90_days_passed(proof, "a signed round was voided")
    return proof.bets


def is_dated_ahead(ending: str, time: str, now: int) -> bool:
    """A proof shows its 90 days only by the house's own dates, so the reader's clock must bear them out."""
    return ending in ("voided", "expired") and parse_time(time) > now + _CLOCK_ALLOWANCE_MS


def _check_90_days_passed(proof: Proof, event: str) -> None:
    started, ended = (proof.acceptance or proof.commitment)["time"], proof.record["time"]
    if parse_time(ended) - parse_time(started) < EXPIRY_MS:
        raise IllegalPlay("decision", f"{event} at {ended}, under 90 days after {started}")
