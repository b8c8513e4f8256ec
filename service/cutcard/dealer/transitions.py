"""Each change of a round's state, with its money and its event. Callers have made every check.

A round's money is reserved at the bet, and captured when the round ends.
"""

from typing import cast

from cutcard.dealer import events, shapes
from cutcard.dealer.decks import Deck
from cutcard.dealer.rounds import Round, State
from cutcard.dealer.seats import commit_to_deck
from cutcard.dealer.step import Step
from cutcard.house.signer import sign
from cutcard.ledger.entries import Cause, Legs, Origin
from cutcard.ledger.wallet import Reservation
from cutcard_verify.games.game import Settlement
from cutcard_verify.protocol.encoding import digest, format_amount, format_amounts
from cutcard_verify.protocol.statements import EXPIRY_MS, SEAL_TIMEOUT_MS

_LEDGER_CAUSES: dict[State, Cause] = {
    State.SETTLED: "settlement",
    State.VOIDED: "void",
    State.EXPIRED: "expiry",
}


def take_stakes(step: Step, new: Round) -> None:
    step.wallet(new.currency).reserve(Origin("bet", new.id, step.now), new.reservation)


async def seal(step: Step, current: Round, client_seed_hash: str) -> None:
    statement = current.acceptance_statement(step.house.signing_key, client_seed_hash)
    current.acceptance = cast(shapes.EitherAcceptance, await sign(step.keys, statement))
    current.deadline = step.now + (EXPIRY_MS if current.signed_bet else SEAL_TIMEOUT_MS)
    events.SEALED.record(step.transaction, step.now, _progress(current))


async def deal(step: Step, current: Round, client_seed: str | None) -> None:
    deck = step.open_deck(current.commitment)
    cards = deck.cut(client_seed)
    current.client_seed = client_seed
    if not current.game.choices(cards, current.bets):
        await _settle(step, current, deck, cards)
        return
    current.state = State.OPEN
    current.dealt = current.game.shown(cards)
    current.deadline = step.now + EXPIRY_MS
    events.DEALT.record(step.transaction, step.now, _progress(current))


async def decide(step: Step, current: Round, decision: shapes.Decision, bets: dict[str, int]) -> None:
    """`bets` includes the decision's own."""
    further = Reservation(in_play=current.unreserved_part_of(bets))
    step.wallet(current.currency).reserve(Origin("raise", current.id, step.now), further)
    current.decision, current.bets = decision, bets
    deck = step.open_deck(current.commitment)
    await _settle(step, current, deck, deck.cut(current.client_seed))


async def expire(step: Step, current: Round) -> None:
    deck = step.open_deck(current.commitment)
    settlement = current.game.expire(deck.cut(current.client_seed), current.bets, current.currency)
    data, charity = _end(step, current, State.EXPIRED, settlement), format_amount(settlement.forfeited)
    events.EXPIRED.record(step.transaction, step.now, {**data, "charity": charity})
    await reveal(step, current, deck)


async def void(step: Step, current: Round, reason: str) -> None:
    refund(step, current, reason)
    await reveal(step, current, step.open_deck(current.commitment))


def refund(step: Step, current: Round, reason: str) -> None:
    """Voids a round without signing anything, as a restore must."""
    data = _end(step, current, State.VOIDED, Settlement(current.dealt, dict(current.bets), 0), reason)
    events.VOIDED.record(step.transaction, step.now, {**data, "reason": reason})


async def reveal(step: Step, current: Round, deck: Deck) -> None:
    current.deck = deck
    number, previous = current.commitment.number + 1, digest(current.record)
    current.receipt = await commit_to_deck(
        step.transaction, step.keys, step.house, step.seat, number, previous, step.now
    )


def figures(current: Round, referrer: str | None, counted: int) -> events.EndedRoundData:
    """What accounting programs read about a round that has ended."""
    returns = current.returns or {}
    counts = current.state in (State.SETTLED, State.REVERSED)
    theoretical_win = current.seat.rules.theoretical_win(current.opening_bets) if counts else 0
    return {
        **_subject(current),
        "referrer": referrer,
        "returned": format_amount(sum(returns.values())),
        "counted": format_amount(counted),
        "theoretical_win": format_amount(theoretical_win),
        "bets": format_amounts(current.bets),
        "returns": format_amounts(returns),
    }


async def _settle(step: Step, current: Round, deck: Deck, cards: list[str]) -> None:
    settlement = current.game.settle(cards, current.bets, current.decision, current.currency)
    events.SETTLED.record(step.transaction, step.now, _end(step, current, State.SETTLED, settlement))
    await reveal(step, current, deck)


def _end(
    step: Step, current: Round, state: State, settlement: Settlement, reason: str | None = None
) -> events.EndedRoundData:
    current.state, current.ended, current.deadline = state, step.now, None
    current.dealt, current.returns = settlement.dealt, settlement.returns
    lost = sum(current.bets.values()) - sum(settlement.returns.values())
    shares: Legs = {"charity": settlement.forfeited, "house": lost - settlement.forfeited}
    origin = Origin(_LEDGER_CAUSES[state], current.id, step.now, reason)
    step.wallet(current.currency).capture(origin, current.reservation, shares)
    return figures(current, step.player.referrer, settlement.counted)


def _progress(current: Round) -> events.UnfinishedRoundData:
    return {**_subject(current), "held": format_amount(current.held)}


def _subject(current: Round) -> events.RoundData:
    return {
        "round": current.id,
        "player": current.seat.player,
        "table": current.seat.table,
        "currency": current.currency,
        "staked": format_amount(sum(current.bets.values())),
    }
