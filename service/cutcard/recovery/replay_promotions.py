"""Replays the lost events of rates, races, prizes and commission. Nothing is paid twice."""

from dataclasses import replace

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import load_amount, read_typed_amount
from cutcard.ledger.reconciliations import post_reconciliation, prize_advance
from cutcard.players.player import find_player
from cutcard.promotions.closing import CLOCK_SKEW_MS
from cutcard.promotions.events import PrizeTable
from cutcard.promotions.periods import Period, PeriodState, finish_period
from cutcard.promotions.prizes import SELECT_PRIZES, pay_prize, require_whole_prizes
from cutcard.promotions.progress import earliest_start
from cutcard.promotions.races.events import InSeries
from cutcard.promotions.races.races import (
    RACE,
    RacePlan,
    award_prizes,
    call_off,
    find_race,
    open_race,
    set_visibility,
)
from cutcard.promotions.races.schedule import Repeat
from cutcard.promotions.races.series import mark_stopped
from cutcard.promotions.rates.rates import correct_rate, restore_rate
from cutcard.promotions.referrals.commissions import pay_claim
from cutcard.promotions.referrals.events import CommissionBasis
from cutcard.promotions.referrals.own_terms import restore_own_terms
from cutcard.promotions.referrals.terms import Terms, add_terms, terms_timeline
from cutcard.recovery.lost_event import LostEvent, read_text
from cutcard.recovery.reconciler import Reconciler
from cutcard_verify.protocol.encoding import format_amount

_MOST_RACES_IN_SERIES = 50_000


async def rate_set(reconciler: Reconciler, event: LostEvent) -> None:
    rate, start = event.rate("rate"), event.moment("from")
    await restore_rate(reconciler.transaction, event.currency, rate, start, reconciler.now)


async def rate_corrected(reconciler: Reconciler, event: LostEvent) -> None:
    wrong, rate = event.rate("wrong"), event.rate("rate")
    start, reason = event.moment("from"), event.text("reason")
    # It keeps its time, which decides what events its rounds get.
    await correct_rate(reconciler.transaction, event.currency, wrong, rate, start, reason, event.time)


async def terms_set(reconciler: Reconciler, event: LostEvent) -> None:
    transaction = reconciler.transaction
    basis, share = event.choice("basis", CommissionBasis), event.read("share", read_typed_amount)
    start = event.moment("from")
    if await terms_timeline(transaction).at(start) != Terms(basis, share, start):
        add_terms(transaction, Terms(basis, share, await earliest_start(transaction, start)), reconciler.now)


async def own_terms_set(reconciler: Reconciler, event: LostEvent) -> None:
    basis, share = None, None
    if event.choice("basis", [*CommissionBasis, None]):
        basis, share = event.choice("basis", CommissionBasis), event.read("share", read_typed_amount)
    player, start = event.text("player"), event.moment("from")
    await restore_own_terms(reconciler.transaction, player, basis, share, start, reconciler.now)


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
    series = await _series_of(reconciler, event) if event.data.get("series") else None
    has_asked_start = not series["back_to_back"] if series else start > event.time + CLOCK_SKEW_MS
    is_public = bool(event.choice("public", (True, False, None)))
    repeat = series["repeat"] if series else None
    plan = RacePlan(table, start if has_asked_start else None, end, repeat, is_public)
    # A round of the race's first instant may come before this event, and so have been counted already.
    start = min(await earliest_start(transaction, start), start + CLOCK_SKEW_MS)
    await open_race(transaction, Period(race_id, RACE, start, end), plan, series, reference, reconciler.now)


async def _series_of(reconciler: Reconciler, event: LostEvent) -> InSeries:
    members = replace(event, data=event.read("series", dict))
    series = InSeries(
        id=members.own_id("id", "srs"),
        repeat=members.choice("repeat", Repeat),
        back_to_back=members.choice("back_to_back", (True, False)),
        number=members.choice("number", range(1, _MOST_RACES_IN_SERIES)),
    )
    is_stored = await reconciler.transaction.row("SELECT 1 FROM race_series WHERE series = ?", series["id"])
    if is_stored and series["number"] == 1:
        raise RefusedError(Code.CONFLICT, f"The series {series['id']} has another first race.")
    if not is_stored and series["number"] > 1:
        raise RefusedError(
            Code.CONFLICT, f"There is no series {series['id']}. Replay its first race.created first."
        )
    return series


async def race_stopped(reconciler: Reconciler, event: LostEvent) -> None:
    """The races that it cancelled have events of their own."""
    await mark_stopped(reconciler.transaction, event.text("race"), reconciler.now)


async def visibility_set(reconciler: Reconciler, event: LostEvent) -> None:
    is_public = event.choice("public", (True, False))
    await set_visibility(reconciler.transaction, event.text("race"), is_public, reconciler.now)


async def race_ended(reconciler: Reconciler, event: LostEvent) -> None:
    """Its rounds must have been counted. The winners stand as recorded, whatever has been replayed."""
    transaction, now = reconciler.transaction, reconciler.now
    race = await find_race(transaction, event.text("race"), now)
    if race["state"] in ("closed", "cancelled"):
        return
    if event.type == "race.cancelled":
        call_off(transaction, race["id"], now)
        return
    finish_period(transaction, race["id"], PeriodState.CLOSED, now)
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
    "referrer_terms.set": own_terms_set,
    "race.created": race_created,
    "race.stopped": race_stopped,
    "race.visibility_set": visibility_set,
    "race.cancelled": race_ended,
    "race.closed": race_ended,
    "prize.paid": prize_paid,
    "commission.claimed": commission_claimed,
}
