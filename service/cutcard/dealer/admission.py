"""Whether a stake may be taken at all. Nothing here may depend on the cards."""

from cutcard.base.errors import Code, RefusedError
from cutcard.dealer.rounds import Round
from cutcard.dealer.step import SeatStep, Step
from cutcard.house.tables.table import Table
from cutcard.players.protection.guards import guard_bet, guard_raise, require_not_excluded


async def admit_bet(seat: SeatStep, table: Table, new: Round) -> None:
    step, currency, bets = seat.step, new.currency, new.bets
    step.house.require_unfrozen()
    if step.house.closed or seat.table_is_closed or not table.limits:
        raise RefusedError(Code.TABLE_CLOSED, "This table is closed to new bets.")
    if step.player.state != "active":
        raise RefusedError(Code.ACCOUNT_RESTRICTED, f"This account is {step.player.state}, and cannot bet.")
    await require_not_excluded(step.transaction, step.player, step.now)
    table.require_within_limits(currency, bets)
    wallet, stakes, hold = step.wallet(currency), sum(bets.values()), new.held
    purpose = "This bet, with the bet still to come," if hold else "This bet"
    wallet.require_available(stakes + hold, purpose, "bets")
    # Twice the stakes, since a decision may double them. A win must never be refused, so its bet is.
    if 2 * stakes * table.rules.best_odds > wallet.balance.room:
        detail = "bets: a win could take the balance above the most that it can hold. Withdraw some first."
        raise RefusedError(Code.BET_LIMIT, detail, "bets")
    await guard_bet(step.transaction, step.player, currency, stakes + hold, step.now)


async def admit_raise(step: Step, currency: str, amount: int) -> None:
    step.wallet(currency).require_available(amount, "This raise", "amount")
    await guard_raise(step.transaction, step.player, currency, amount, step.now)
