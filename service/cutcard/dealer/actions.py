"""Takes a player's step in a round: each once, however often it is sent."""

from contextlib import suppress
from dataclasses import dataclass, replace

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import require_whole_units
from cutcard.dealer import shapes, transitions
from cutcard.dealer.admission import admit_raise
from cutcard.dealer.consent import signed_amount
from cutcard.dealer.round_rows import update_round
from cutcard.dealer.rounds import Round
from cutcard.dealer.step import Step, load_round
from cutcard.house.house import House
from cutcard.players.signatures import PlayerSigned, check_signed
from cutcard_verify.games.game import IllegalPlay
from cutcard_verify.protocol.encoding import format_amount, hash_text


@dataclass(slots=True, repr=False)
class Action:
    name: shapes.ActionName
    client_seed: str | None = None
    amount: int | None = None
    signed: PlayerSigned | None = None

    def was_taken_in(self, current: Round) -> bool:
        if self.name == "deal":
            return current.acceptance is not None and current.client_seed == self.client_seed
        with suppress(IllegalPlay):
            return (
                self.name == current.decision
                and current.game.place(current.opening_bets, self.name, self.amount) == current.bets
            )
        return False


async def act(house: House, player: str, round_id: str, action: Action) -> shapes.Round:
    async with house.transaction(player) as transaction:
        step, current = await load_round(house, transaction, player, round_id)
        await take(step, current, action)
        return step.view(current)


async def take(step: Step, current: Round, action: Action) -> None:
    if action.name == "raise" and action.signed and action.amount is None:
        action = replace(action, amount=signed_amount(action.signed, "amount"))
    require_whole_units(action.amount or 0, current.currency, "amount")
    is_repeat = action.was_taken_in(current)
    if not is_repeat:
        _require_offered(step, current, action.name)
    if action.name != "deal" and (action.signed or current.signed_bet):
        check_signed(action.signed, current.play_key, current.decision_statement(action.name, action.amount))
    if is_repeat:
        return
    if action.name == "deal":
        await _deal(step, current, action.client_seed)
    else:
        current.signed_decision = action.signed
        await _decide(step, current, action.name, action.amount)
    update_round(step.transaction, current)


def _require_offered(step: Step, current: Round, name: str) -> None:
    if current.is_overdue(step.now):
        detail = "action: this round's time has run out. Take the seat again to see how it ended."
        raise RefusedError(Code.CONFLICT, detail, "action")
    if name not in current.actions:
        offered = " or ".join(current.actions) or "no action"
        detail = f"action: this round is {current.state.value}, and offers {offered}."
        raise RefusedError(Code.CONFLICT, detail, "action")


async def _deal(step: Step, current: Round, client_seed: str | None) -> None:
    if client_seed is None or hash_text(client_seed) != current.client_seed_hash:
        detail = "client_seed: its SHA-256 is not the sealed client_seed_hash. The round stays sealed."
        raise RefusedError(Code.WRONG_SEED, detail, "client_seed")
    await transitions.deal(step, current, client_seed)


async def _decide(step: Step, current: Round, decision: shapes.Decision, amount: int | None) -> None:
    try:
        bets = current.game.place(current.bets, decision, amount)
    except IllegalPlay as illegal:
        raise RefusedError(Code.BET_LIMIT, f"amount: {illegal}.", "amount") from None
    if further := current.unreserved_part_of(bets):
        if current.signed_bet:
            detail = f"amount: a raise is at most the {format_amount(current.held)} that the bet reserved."
            raise RefusedError(Code.BET_LIMIT, detail, "amount")
        await admit_raise(step, current.currency, further)
    await transitions.decide(step, current, decision, bets)
