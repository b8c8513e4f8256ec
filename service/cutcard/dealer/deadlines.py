"""Ends the rounds whose time has run out: a sealed one is voided, and a dealt one expires."""

from cutcard.base.errors import UnavailableError
from cutcard.base.logs import log
from cutcard.dealer import transitions
from cutcard.dealer.round_rows import update_round
from cutcard.dealer.rounds import Round, State
from cutcard.dealer.step import Step, load_round
from cutcard.house.house import House

_ROUNDS_AT_ONCE = 100


async def end_overdue_round(step: Step, current: Round) -> None:
    if not current.is_overdue(step.now):
        return
    if current.state is State.SEALED:
        waited = "90 days" if current.signed_bet else "an hour"
        await transitions.void(step, current, f"The seed did not come within {waited}.")
    else:
        await transitions.expire(step, current)
    update_round(step.transaction, current)


async def end_overdue_rounds(house: House) -> bool:
    """True where more may be waiting."""
    select = "SELECT id, player FROM rounds WHERE deadline <= ? ORDER BY deadline LIMIT ?"
    overdue = await house.store.rows(select, house.clock(), _ROUNDS_AT_ONCE)
    ended = [await _end(house, row["player"], row["id"]) for row in overdue]
    return len(ended) == _ROUNDS_AT_ONCE and any(ended)


async def _end(house: House, player: str, round_id: str) -> bool:
    try:
        async with house.transaction(player) as transaction:
            step, current = await load_round(house, transaction, player, round_id)
            await end_overdue_round(step, current)
    except UnavailableError:
        raise
    except Exception:
        # One damaged round must not keep every later one from ending.
        log.exception("round.cannot_end", round=round_id)
        return False
    return True
