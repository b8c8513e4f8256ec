"""Reconciles from the operator's copy of the feed. An event is done again once, or not at all."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable

from cutcard.base.errors import Code, RefusedError, UnavailableError
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.promotions.closing import count_all_so_far
from cutcard.recovery import replay_accounts, replay_money, replay_promotions, replay_rates
from cutcard.recovery.epochs import OVERLAP_MS
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.lost_money import Reconciling
from cutcard.recovery.reconciliation import latest_restore, reconciling
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import Json

_WITHDRAWAL_STEPS = ("requested", "approved", "claimed", "sent", "rejected", "cancelled", "failed")
_HANDLERS: dict[str, Callable[[Reconciling, LostEvent], Awaitable[None]]] = {
    **dict.fromkeys(("round.settled", "round.expired", "round.reversed"), replay_money.round_ended),
    **dict.fromkeys(("deposit.credited", "deposit.reversed"), replay_money.deposit_changed),
    **{f"withdrawal.{step}": replay_money.withdrawal_changed for step in _WITHDRAWAL_STEPS},
    "balance.adjusted": replay_money.balance_adjusted,
    "prize.paid": replay_promotions.prize_paid,
    "commission.claimed": replay_promotions.commission_claimed,
    "rate.set": replay_rates.rate_set,
    "rate.corrected": replay_rates.rate_corrected,
    **replay_accounts.HANDLERS,
}
# A round that never ended, or was voided, has moved no money.
NEED_NOTHING = frozenset(("round.sealed", "round.dealt", "round.voided", "house.backed_up"))


async def replay(house: House, events: Iterable[LostEvent]) -> Json:
    """Each event has its own transaction, so one that fails holds up no other, and can be sent again."""
    oldest = await _note_own_events(house)
    outcomes, unhandled, failed = Counter[str](), Counter[str](), []
    for event in events:
        if event.type in NEED_NOTHING or event.time < oldest or await _is_seen(house.store, event):
            outcomes["skipped"] += 1
        elif event.type not in _HANDLERS:
            unhandled[event.type] += 1
        else:
            try:
                outcomes["replayed" if await _replay(house, event) else "skipped"] += 1
            except UnavailableError:
                raise
            except RefusedError as refusal:
                failed.append({"event": event.id, "type": event.type, "detail": refusal.detail})
    counts = {"replayed": outcomes["replayed"], "skipped": outcomes["skipped"]}
    return {**counts, "unhandled": dict(unhandled), "failed": failed}


async def _note_own_events(house: House) -> int:
    """The operator's copy may go on past the restore. Returns the earliest time of a lost event."""
    async with reconciling(house) as books:
        transaction = books.transaction
        await _require_frozen(transaction)
        restore = await latest_restore(transaction)
        transaction.write(
            "INSERT INTO seen_events (id) SELECT id FROM events WHERE seq > ? ON CONFLICT (id) DO NOTHING",
            restore["last_seen_event"],
        )
        transaction.write(
            "UPDATE restores SET last_seen_event = (SELECT MAX(seq) FROM events) WHERE epoch = ?", books.epoch
        )
    return int(restore["lost_since"]) - OVERLAP_MS


async def _replay(house: House, event: LostEvent) -> bool:
    if event.type == "commission.claimed":
        await count_all_so_far(house)
    async with reconciling(house) as books:
        await _require_frozen(books.transaction)
        if await _is_seen(books.transaction, event):
            return False
        player = event.optional_text("player")
        query = "SELECT 1 FROM players WHERE id = ?"
        if player and event.type != "player.created" and not await books.transaction.row(query, player):
            raise RefusedError(
                Code.CONFLICT, f"There is no player {player}. Replay their player.created first."
            )
        await _HANDLERS[event.type](books, event)
        books.transaction.write("INSERT INTO seen_events (id) VALUES (?)", event.id)
    return True


async def _is_seen(reader: Reader, event: LostEvent) -> bool:
    return await reader.row("SELECT 1 FROM seen_events WHERE id = ?", event.id) is not None


async def _require_frozen(reader: Reader) -> None:
    if not (await read_state(reader)).frozen:
        raise RefusedError(
            Code.CONFLICT, "Events are replayed only while the house is frozen after a restore."
        )
