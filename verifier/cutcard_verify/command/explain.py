"""Walks a player through one proof that the house has signed, card by card."""

from collections.abc import Iterator

from cutcard_verify.checks.conduct import describe_amounts, was_dealt
from cutcard_verify.checks.consent import describe_decision
from cutcard_verify.checks.proof import Proof
from cutcard_verify.command.report import describe_place
from cutcard_verify.games.hands import name_hand, name_row, six_card_row, strength
from cutcard_verify.games.three_card import ThreeCardPoker
from cutcard_verify.history.findings import Place
from cutcard_verify.protocol.cut import cut_tags, deck_hash
from cutcard_verify.protocol.encoding import Json, format_amount, hash_text, parse_amounts
from cutcard_verify.protocol.player_signatures import is_signed_by_player

_ERRORS_THAT_SPOIL_THE_CARDS = ("deck-hash", "deck", "acceptance")


def explain(place: Place, proof: Proof, failure: tuple[str, str] | None) -> Iterator[str]:
    code, message = failure or (None, None)
    commitment = proof.commitment
    deck = f"deck {commitment['number']} of {commitment['player']} at {commitment['table']}"
    yield f"{describe_place(place)}: {deck}"
    yield from _step("Commit", _commit(proof))
    if proof.bet:
        yield from _step("Bet", _bet(proof.bet))
    yield from _step("Seal", _seal(proof))
    yield from _step("Reveal", _reveal(proof))
    if was_dealt(proof) and code not in _ERRORS_THAT_SPOIL_THE_CARDS:
        yield from _step("Cut", _cut(proof))
        if code != "dealt":
            yield from _step("Cards", _cards(proof))
    if proof.decision:
        yield from _step("Decision", _decision(proof.decision))
    yield from _step("Ending", _ending(proof))
    yield f"  Receipt  The commitment to deck {proof.receipt['number']} signs for this record."
    yield "  Result   " + (f"[{code}] {message}" if failure else "By itself, this proof holds.")
    yield ""


def _step(name: str, lines: Iterator[str]) -> Iterator[str]:
    for index, line in enumerate(lines):
        yield f"  {'' if index else name:9}{line}"


def _commit(proof: Proof) -> Iterator[str]:
    yield f"At {proof.commitment['time']} the house signed the deck hash"
    yield proof.commitment["deck_hash"]


def _bet(signed: Json) -> Iterator[str]:
    bet = signed["statement"]
    stakes = describe_amounts(parse_amounts(bet["bets"]))
    yield f"The bet is {stakes} in {bet['currency']}, with {bet['reserved']} reserved for a later bet."
    yield from _player_signature(signed)


def _decision(signed: Json) -> Iterator[str]:
    statement = signed["statement"]
    choice = describe_decision(statement["decision"], statement["amount"])
    yield f"The decision is to {choice}, on seeing {statement['dealt'][:60] or 'no cards'}."
    yield from _player_signature(signed)


def _player_signature(signed: Json) -> Iterator[str]:
    yield f"It is {'signed' if is_signed_by_player(signed) else 'NOT signed'} by the play key"
    yield signed["statement"]["key"]


def _seal(proof: Proof) -> Iterator[str]:
    if acceptance := proof.acceptance:
        yield f"At {acceptance['time']} it accepted the bet, knowing only the seed's hash"
        yield acceptance["client_seed_hash"]
        seed = proof.record["client_seed"]
        if seed is None:
            yield "The seed never came, so nothing was dealt."
        elif hash_text(seed) == acceptance["client_seed_hash"]:
            yield "The seed in the record has that hash."
    elif proof.bets:
        yield "The bet was not sealed."


def _reveal(proof: Proof) -> Iterator[str]:
    salt, deck = proof.record["salt"], proof.record["deck"]
    yield f"salt {salt}"
    yield from (f"{'' if start else 'deck':5}{deck[start : start + 38]}" for start in range(0, len(deck), 39))
    revealed = deck_hash(salt, deck)
    verb = "is" if revealed == proof.commitment["deck_hash"] else "is NOT"
    yield f'SHA-256 of "salt:deck" {verb} the signed hash:'
    yield revealed


def _cut(proof: Proof) -> Iterator[str]:
    record = proof.record
    if record["client_seed"] is None:
        yield "No seed was sent, so the cards come off the top."
        return
    deck = record["deck"].split(" ")
    tags = cut_tags(len(deck), record["salt"], record["client_seed"])
    order = sorted(range(len(deck)), key=tags.__getitem__)
    yield f'The seed is "{record["client_seed"]}".'
    yield 'Each card\'s tag is the SHA-256 of "salt:position:seed". The lowest go first:'
    for turn, position in enumerate(order[: len(proof.game.revealed([deck[each] for each in order]))], 1):
        yield f"{turn}. {deck[position]}  position {position:<3} tag {tags[position].hex()[:16]}..."


def _cards(proof: Proof) -> Iterator[str]:
    game, dealt = proof.game, proof.record["dealt"].split(" ")
    is_poker = isinstance(game, ThreeCardPoker)
    for holder, cards in game.layout(dealt).items():
        if cards:
            yield f"{holder}: {' '.join(cards)}" + (f" ({name_hand(cards)})" if is_poker else "")
    if spread := game.spread(dealt):
        yield f"spread: {spread}"
    if isinstance(game, ThreeCardPoker) and len(dealt) == 6:
        if proof.record["decision"] == "play":
            yield f"showdown: {game.showdown(strength(dealt[:3]), strength(dealt[3:])).value}"
        if "six_card" in proof.bets:
            yield f"all six: {name_row(six_card_row(dealt) or 'below three of a kind')}"


def _ending(proof: Proof) -> Iterator[str]:
    record = proof.record
    decision = f", after the decision to {record['decision']}" if record["decision"] else ""
    yield f"{record['ending'].capitalize()} at {record['time']}{decision}."
    if proof.bets:
        yield f"staked:   {describe_amounts(proof.bets)}"
        yield f"returned: {describe_amounts(proof.returns)}"
        net = sum(proof.returns.values()) - sum(proof.bets.values())
        yield f"net:      {'+' * (net > 0)}{format_amount(net)} {record['currency']}"
