"""Replays the lost events of rates, races, prizes and commission. Nothing is paid twice."""

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import load_amount, read_typed_amount
from cutcard.ledger.reconciliations import post_reconciliation, prize_advance
from cutcard.players.player import find_player
from cutcard.promotions.closing import CLOCK_SKEW_MS
from cutcard.promotions.events import PrizeTable
from cutcard.promotions.periods import Period, PeriodState, finish_period
from cutcard.promotions.prizes import SELECT_PRIZES, pay_prize, require_whole_prizes
from cutcard.promotions.progress import earliest_start
from cutcard.promotions.races.events import RACE_CANCELLED
from cutcard.promotions.races.races import RACE, award_prizes, find_race, open_race
from cutcard.promotions.rates.rates import correct_rate, restore_rate
from cutcard.promotions.referrals.commissions import pay_claim
from cutcard.promotions.referrals.events import CommissionBasis
from cutcard.promotions.referrals.terms import Terms, add_terms, terms_timeline
from cutcard.recovery.lost_event import LostEvent, read_text
from cutcard.recovery.reconciler import Reconciler
from cutcard_verify.protocol.encoding import format_amount


async def rate_set(reconciler: Reconciler, event: LostEvent) -> None:
    rate, start = event.rate("rate"), event.moment("from")
    await restore_rate(reconciler.transaction, event.currency, rate, start, reconciler.now)


async def rate_corrected(reconciler: Reconciler, event: LostEvent) -> None:
    wrong, rate = event.rate("wrong"), event.rate("rate")
    start, reason = event.moment("from"), event.text("reason")
    await correct_rate(reconciler.transaction, event.currency, wrong, rate, start, reason, reconciler.now)


async def terms_set(reconciler: Reconciler, event: LostEvent) -> None:
    transaction = reconciler.transaction
    basis, share = event.choice("basis", CommissionBasis), event.read("share", read_typed_amount)
    start = event.moment("from")
    if await terms_timeline(transaction).at(start) != Terms(basis, share, start):
        add_terms(transaction, Terms(basis, share, await earliest_start(transaction, start)), reconciler.now)


async def race_created(reconciler: Reconciler, event: LostEvent) -> None:
    transaction, race_id = reconciler.transaction, event.own_id("race", "race")
    reference = event.optional_text("reference") and await event.reference(transaction, "races")
    select = "SELECT id FROM races WHERE id = ? OR reference = ?"
    if stored_id := await transaction.value(select, race_id, reference):
        if stored_id != race_id:
            raise RefusedError(Code.CONFLICT, f"{stored_id} has been made since with this race's reference.")
        return
    prizes = event.read("prizes", lambda texts: [format_amount(read_typed_amount(text)) for text in texts])
    table = PrizeTable(name=event.text("name"), currency=event.currency, prizes=prizes)
    require_whole_prizes(table)  # Version 1.0.0 took prizes past the balance cap, and its feeds must replay.
    start, end = event.moment("start"), event.moment("end")
    asked_start = start if start > event.time + CLOCK_SKEW_MS else None
    # A round of the race's first instant may come before this event, and so have been counted already.
    start = min(await earliest_start(transaction, start), start + CLOCK_SKEW_MS)
    await open_race(
        transaction, Period(race_id, RACE, start, end), table, asked_start, reference, reconciler.now
    )


async def race_ended(reconciler: Reconciler, event: LostEvent) -> None:
    """Its rounds must have been counted. The winners stand as recorded, whatever has been replayed."""
    transaction, now = reconciler.transaction, reconciler.now
    race = await find_race(transaction, event.text("race"), now)
    if race["state"] in ("closed", "cancelled"):
        return
    finish_period(transaction, race["id"], PeriodState(event.type.removeprefix("race.")), now)
    if event.type == "race.cancelled":
        RACE_CANCELLED.record(transaction, now, {"race": race["id"]})
        return
    winners = event.read("winners", lambda players: [read_text(player) for player in players])
    for winner in winners:
        await find_player(transaction, winner)
    award_prizes(transaction, race, winners, now)


async def prize_paid(reconciler: Reconciler, event: LostEvent) -> None:
    """A player has one prize in a period, and a feed that spans an earlier restore may hold it twice."""
    transaction, wallet = reconciler.transaction, await reconciler.wallet(event)
    period, amount = event.text("period"), event.amount("amount")
    prize = await transaction.row(f"{SELECT_PRIZES} WHERE player = ? AND period = ?", wallet.player, period)
    awarded = load_amount(prize["amount"]) if prize else 0
    if prize and prize["paid"] is None and (prize["currency"], awarded) == (wallet.currency, amount):
        lost_id = event.own_id("prize", "prz")
        if await transaction.row("SELECT 1 FROM prizes WHERE id = ?", lost_id):
            lost_id = prize["id"]
        transaction.write("UPDATE prizes SET id = ? WHERE id = ?", lost_id, prize["id"])
        await pay_prize(wallet, lost_id, prize, reconciler.now)
        return
    # The store has not awarded it, perhaps because it lacks the draw. It still may, so this is an advance.
    had = await prize_advance(wallet, period) + (awarded if prize and prize["paid"] is not None else 0)
    wallet.require_room(amount - had)
    post_reconciliation(wallet, "promotions", max(0, amount - had), period, reconciler.now)


async def commission_claimed(reconciler: Reconciler, event: LostEvent) -> None:
    wallet, claim = await reconciler.wallet(event), event.own_id("claim", "clm")
    reference = await event.reference(wallet.transaction, f"commission_claims:{wallet.player}")
    query = "SELECT 1 FROM commission_claims WHERE (player = ? AND reference = ?) OR id = ?"
    if not await wallet.transaction.row(query, wallet.player, reference, claim):
        await pay_claim(wallet, claim, event.positive_amount("amount"), reference, event.time, reconciler.now)


HANDLERS = {
    "rate.set": rate_set,
    "rate.corrected": rate_corrected,
    "referral_terms.set": terms_set,
    "race.created": race_created,
    "race.cancelled": race_ended,
    "race.closed": race_ended,
    "prize.paid": prize_paid,
    "commission.claimed": commission_claimed,
}
