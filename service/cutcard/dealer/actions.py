"""Takes a player's step in a round: each once, however often it is sent."""

from contextlib import suppress
from dataclasses import dataclass

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import require_whole_units
from cutcard.dealer import transitions
from cutcard.dealer.admission import admit_raise
from cutcard.dealer.history import no_such_round
from cutcard.dealer.round_rows import update_round
from cutcard.dealer.rounds import Round
from cutcard.dealer.step import Step, load_round
from cutcard.house.house import House
from cutcard_verify.games.game import IllegalPlay
from cutcard_verify.protocol.encoding import Json, hash_text


@dataclass(slots=True, repr=False)
class Action:
    name: str
    client_seed: str | None = None
    amount: int | None = None

    def was_taken_in(self, current: Round) -> bool:
        if self.name == "deal":
            return current.acceptance is not None and current.client_seed == self.client_seed
        with suppress(IllegalPlay):
            return (
                self.name == current.decision
                and current.game.place(current.opening_bets, self.name, self.amount) == current.bets
            )
        return False


async def act(house: House, player: str, round_id: str, action: Action) -> Json:
    async with house.transaction(player) as transaction:
        loaded = await load_round(house, transaction, player, round_id)
        if loaded is None:
            raise no_such_round()
        step, current = loaded
        require_whole_units(action.amount or 0, str(current.currency), "amount")
        if not action.was_taken_in(current):
            _require_offered(step, current, action.name)
            if action.name == "deal":
                _deal(step, current, action.client_seed)
            else:
                await _decide(step, current, action)
            update_round(transaction, current)
        return step.view(current)


def _require_offered(step: Step, current: Round, name: str) -> None:
    if current.is_overdue(step.now):
        detail = "action: this round's time has run out. Take the seat again to see how it ended."
        raise RefusedError(Code.CONFLICT, detail, "action")
    if name not in current.actions:
        offered = " or ".join(current.actions) or "no action"
        detail = f"action: this round is {current.state.value}, and offers {offered}."
        raise RefusedError(Code.CONFLICT, detail, "action")


def _deal(step: Step, current: Round, client_seed: str | None) -> None:
    if client_seed is None or hash_text(client_seed) != current.client_seed_hash:
        detail = "client_seed: its SHA-256 is not the sealed client_seed_hash. The round stays sealed."
        raise RefusedError(Code.WRONG_SEED, detail, "client_seed")
    transitions.deal(step, current, client_seed)


async def _decide(step: Step, current: Round, action: Action) -> None:
    try:
        bets = current.game.place(current.bets, action.name, action.amount)
    except IllegalPlay as illegal:
        raise RefusedError(Code.BET_LIMIT, f"amount: {illegal}.", "amount") from None
    if further := current.unreserved_part_of(bets):
        await admit_raise(step, str(current.currency), further)
    transitions.decide(step, current, action.name, bets)
