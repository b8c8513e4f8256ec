"""What the operator may do to a round after a malfunction. Each leaves the player signed evidence."""

import orjson

from cutcard.base.errors import Code, RefusedError
from cutcard.dealer import events, shapes, transitions
from cutcard.dealer.history import owner_of
from cutcard.dealer.round_rows import update_round
from cutcard.dealer.rounds import Round, State
from cutcard.dealer.step import Step, load_round
from cutcard.house.house import House
from cutcard.house.signer import Signed, sign
from cutcard.ledger.entries import Origin
from cutcard.store.base import Transaction
from cutcard_verify.protocol.encoding import digest, format_amount, format_time
from cutcard_verify.protocol.statements import REVERSAL


async def void_round(house: House, round_id: str, reason: str) -> shapes.Round:
    player = await owner_of(house.store, round_id)
    async with house.transaction(player) as transaction:
        step, current = await load_round(house, transaction, player, round_id)
        if current.signed_bet:
            detail = "A signed round cannot be voided. Once it has settled, it can be reversed."
            raise RefusedError(Code.CONFLICT, detail)
        if await transaction.value("SELECT reason FROM voids WHERE round = ?", round_id) != reason:
            if not current.is_unfinished or current.is_overdue(step.now):
                raise RefusedError(
                    Code.CONFLICT, "Only a round that is unfinished and in time can be voided."
                )
            await transitions.void(step, current, reason)
            update_round(transaction, current)
            transaction.insert("voids", round=round_id, reason=reason)
        return step.view(current)


async def reverse_round(house: House, round_id: str, reason: str) -> shapes.ReversedRound:
    player = await owner_of(house.store, round_id)
    async with house.transaction(player) as transaction:
        step, current = await load_round(house, transaction, player, round_id)
        earlier = await transaction.row("SELECT reason, signed FROM reversals WHERE round = ?", round_id)
        if earlier and earlier["reason"] != reason:
            raise RefusedError(Code.CONFLICT, "reason: this round was reversed for another reason.", "reason")
        reversal = orjson.loads(earlier["signed"]) if earlier else await _reverse(step, current, reason)
        return {"round": step.view(current), "reversal": reversal}


async def refund_unfinished_rounds(house: House, transaction: Transaction, reason: str) -> int:
    """For a restore, in its exclusive transaction: stakes come back, and nothing is revealed or signed."""
    unfinished = await transaction.rows("SELECT id, player FROM rounds WHERE deadline IS NOT NULL")
    for row in unfinished:
        step, current = await load_round(house, transaction, row["player"], row["id"])
        transitions.refund(step, current, reason)
        update_round(transaction, current)
    return len(unfinished)


async def _reverse(step: Step, current: Round, reason: str) -> Signed[shapes.Reversal]:
    if current.state is not State.SETTLED:
        raise RefusedError(
            Code.CONFLICT, f"This round is {current.state.value}; only a settled one is reversed."
        )
    if current.seat.epoch != step.house.epoch:
        detail = "This round is from before a restore, so nothing more is signed for it. Make an adjustment."
        raise RefusedError(Code.CONFLICT, detail)
    settlement = current.game.settle(current.dealt, current.bets, current.decision, current.currency)
    winnings = sum((current.returns or {}).values()) - sum(current.bets.values())
    wallet, origin = step.wallet(current.currency), Origin("reversal", current.id, step.now, reason)
    wallet.require_room(-winnings)
    shortfall = wallet.take_back(origin, winnings, "house", "available")
    current.state = State.REVERSED
    update_round(step.transaction, current)
    data: events.ReversedData = {
        **transitions.figures(current, step.player.referrer, settlement.counted),
        "reason": reason,
        "shortfall": format_amount(shortfall),
        "settled": current.record["time"],
    }
    events.REVERSED.record(step.transaction, step.now, data)
    return await _sign_reversal(step, current, reason)


async def _sign_reversal(step: Step, current: Round, reason: str) -> Signed[shapes.Reversal]:
    statement: shapes.Reversal = {
        "type": REVERSAL,
        "key": step.house.signing_key,
        "record": digest(current.record),
        "reason": reason,
        "time": format_time(step.now),
    }
    reversal = await sign(step.keys, statement)
    text = orjson.dumps(reversal).decode()
    step.transaction.insert(
        "reversals", round=current.id, player=step.player.id, reason=reason, signed=text, time=step.now
    )
    return reversal
