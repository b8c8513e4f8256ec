"""Ends draws that have no list yet, and giveaways. A frozen draw is never touched."""

from cutcard.base.errors import Code, RefusedError
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.promotions.giveaways.draws import Signer, Stage, StoredDraw, draws_at, end_draw, find_draw
from cutcard.promotions.giveaways.events import DRAW_CANCELLED, GIVEAWAY_CANCELLED, GIVEAWAY_STOPPED
from cutcard.promotions.giveaways.series import Giveaway, find_giveaway
from cutcard.promotions.periods import PeriodState, finish_period
from cutcard.promotions.progress import COUNTING_LOCK
from cutcard.store.base import Transaction
from cutcard_verify.protocol.encoding import digest
from cutcard_verify.protocol.statements import DRAW_CANCELLATION


async def cancel_draw(house: House, draw_id: str) -> StoredDraw:
    async with house.transaction(COUNTING_LOCK, draw_id) as transaction:
        draw = await find_draw(transaction, draw_id)
        if draw.listing:
            raise RefusedError(Code.CONFLICT, "This draw's list is frozen, so it can no longer be cancelled.")
        if draw.stage is Stage.OPEN:
            await call_off(house, transaction, draw)
        return await find_draw(transaction, draw_id)


async def end_giveaway(house: House, giveaway_id: str, *, cancels_begun_days: bool) -> Giveaway:
    # Exclusive, because we cannot lock its draws by id before we have read which they are.
    async with house.transaction(exclusive=True) as transaction:
        now, state = house.clock(), "cancelled" if cancels_begun_days else "stopped"
        if (await find_giveaway(transaction, giveaway_id))["state"] not in (state, "cancelled"):
            transaction.write("UPDATE giveaways SET state = ? WHERE id = ?", state, giveaway_id)
            event = GIVEAWAY_CANCELLED if cancels_begun_days else GIVEAWAY_STOPPED
            event.record(transaction, now, {"giveaway": giveaway_id})
        for draw in await draws_at(transaction, Stage.OPEN):
            if draw.giveaway == giveaway_id and (cancels_begun_days or now < draw.period.start):
                await call_off(house, transaction, draw)
        return await find_giveaway(transaction, giveaway_id)


async def call_off(house: House, transaction: Transaction, draw: StoredDraw) -> None:
    """If a restore may have lost its list, it becomes void: a signed cancellation could contradict that."""
    state, now = await read_state(transaction), house.clock()
    stage, ending = Stage.VOID, None
    if not draw.may_have_lost_its_list(state):
        signer = Signer(house, state, draw.id, now)
        cancellation = signer.statement(DRAW_CANCELLATION, opening=digest(draw.opening))
        stage, ending = Stage.CANCELLED, signer.signed(cancellation)
    finish_period(transaction, draw.id, PeriodState.CANCELLED, now)
    end_draw(transaction, draw, stage, ending)
    is_void = stage is Stage.VOID
    DRAW_CANCELLED.record(transaction, now, {"draw": draw.id, "giveaway": draw.giveaway, "void": is_void})
