"""Reconciles from the operator's copy of the feed. An event is done again once, or not at all."""

import re
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Annotated

from cutcard.base.errors import Code, RefusedError, UnavailableError
from cutcard.base.fields import TypedDict, about
from cutcard.events.record import keep_identity
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.players.api_keys.keys import BY_SIGN_IN
from cutcard.promotions.closing import count_all_so_far
from cutcard.promotions.events import VALUATION_TYPES
from cutcard.recovery import (
    replay_accounts,
    replay_cashier,
    replay_deposits,
    replay_keys,
    replay_promotions,
    replay_rounds,
    replay_second_key,
)
from cutcard.recovery.epochs import OVERLAP_MS
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.reconciler import Reconciler
from cutcard.recovery.reconciliation import latest_restore, reconciling
from cutcard.store.base import Reader

_HANDLERS: dict[str, Callable[[Reconciler, LostEvent], Awaitable[None]]] = {
    **replay_accounts.HANDLERS,
    **replay_cashier.HANDLERS,
    **replay_deposits.HANDLERS,
    **replay_keys.HANDLERS,
    **replay_promotions.HANDLERS,
    **replay_rounds.HANDLERS,
    **replay_second_key.HANDLERS,
}
# A round's money is booked when it ends, and a corrected entry when its step is replayed. An alert that
# still stands is raised again by the next report. Counting values the replayed rounds again.
NEED_NOTHING = frozenset(
    (
        "round.sealed",
        "round.dealt",
        "round.voided",
        "entry.corrected",
        "house.backed_up",
        "wallet.alert_raised",
        *VALUATION_TYPES,
    )
)


class FailedReplay(TypedDict):
    event: str
    type: str
    detail: str


class ReplayOutcome(TypedDict):
    replayed: int
    skipped: Annotated[int, about("The store has them already, or they need nothing.")]
    unhandled: Annotated[dict[str, int], about("Lost events that only you can act on, by type.")]
    failed: Annotated[list[FailedReplay], about("Each changed nothing, and may be sent again.")]
    house: Annotated[str | None, about("Its id, where the events are shown to be this house's own.")]


async def replay(house: House, events: Sequence[LostEvent], vouched_for: str | None = None) -> ReplayOutcome:
    """Each event has its own transaction, so one that fails holds up no other, and can be sent again."""
    if others := {vouched_for, *(event.house for event in events)} - {None, house.id}:
        detail = f"These events are from the house {others.pop()}, and this is {house.id}. None was replayed."
        raise RefusedError(Code.CONFLICT, detail)
    oldest = await _prepare(house)
    is_own_feed = bool(vouched_for) or await _is_own_feed(house.store, events)
    outcomes, unhandled, failed = Counter[str](), Counter[str](), list[FailedReplay]()
    for event in events:
        if _needs_nothing(event) or event.time < oldest or await _is_seen(house.store, event):
            outcomes["skipped"] += 1
        elif event.type not in _HANDLERS:
            unhandled[event.type] += 1
        else:
            try:
                if not (is_own_feed or event.house):
                    detail = (
                        f"Nothing shows that this feed is {house.id}'s. If it is, add --house {house.id}."
                    )
                    raise RefusedError(Code.CONFLICT, detail)
                outcomes["replayed" if await _replay(house, event) else "skipped"] += 1
            except UnavailableError:
                raise
            except RefusedError as refusal:
                failed.append({"event": event.id, "type": event.type, "detail": refusal.detail})
    async with _while_frozen(house) as reconciler:
        await reconciler.recover_covers()
    return {
        "replayed": outcomes["replayed"],
        "skipped": outcomes["skipped"],
        "unhandled": dict(unhandled),
        "failed": failed,
        "house": house.id if is_own_feed else None,
    }


def _needs_nothing(event: LostEvent) -> bool:
    # A device that signed in does so again by itself.
    is_sign_in = event.type == "api_key.created" and event.data.get("created_by") == BY_SIGN_IN
    return is_sign_in or event.type in NEED_NOTHING


async def _is_own_feed(reader: Reader, events: Sequence[LostEvent]) -> bool:
    """Events of 1.0.0 name no house. Ids are random, so one that this store knows shows whose they are."""
    for event in events:
        if event.house or await _is_seen(reader, event) or await _is_player(reader, event.data.get("player")):
            return True
    # A house that had no players at its backup has nothing to be known by.
    return await reader.row("SELECT 1 FROM players LIMIT 1") is None


async def _prepare(house: House) -> int:
    """Returns the earliest time of a lost event."""
    async with _while_frozen(house) as reconciler:
        transaction = reconciler.transaction
        restore = await latest_restore(transaction)
        await reconciler.reopen_displaced()
        # The operator's copy may go on past the restore.
        transaction.write(
            "INSERT INTO seen_events (id) SELECT id FROM events WHERE seq > ? ON CONFLICT (id) DO NOTHING",
            restore["last_seen_event"],
        )
        transaction.write(
            "UPDATE restores SET last_seen_event = (SELECT MAX(seq) FROM events) WHERE epoch = ?",
            reconciler.epoch,
        )
    return int(restore["lost_since"]) - OVERLAP_MS


async def _replay(house: House, event: LostEvent) -> bool:
    if event.type in ("race.closed", "race.cancelled"):
        await count_all_so_far(house)
    async with _while_frozen(house) as reconciler:
        if not await reconciler.is_first_sight(event.id):
            return False
        if event.time > max(reconciler.now, reconciler.epoch) + OVERLAP_MS:
            raise RefusedError(Code.INVALID_REQUEST, "time: it lies in the future.")
        player = event.optional_text("player")
        if player and event.type != "player.created" and not await _is_player(reconciler.transaction, player):
            detail = f"There is no player {player}. Replay their player.created first."
            raise RefusedError(Code.CONFLICT, detail)
        if re.fullmatch("evt_[0-9a-f]{20}", event.id):
            keep_identity(reconciler.transaction, event)
        await _HANDLERS[event.type](reconciler, event)
    return True


async def _is_seen(reader: Reader, event: LostEvent) -> bool:
    return await reader.row("SELECT 1 FROM seen_events WHERE id = ?", event.id) is not None


async def _is_player(reader: Reader, player: object) -> bool:
    is_an_id = isinstance(player, str) and player.isidentifier()
    return is_an_id and await reader.row("SELECT 1 FROM players WHERE id = ?", str(player)) is not None


@asynccontextmanager
async def _while_frozen(house: House) -> AsyncIterator[Reconciler]:
    async with reconciling(house) as reconciler:
        if not (await read_state(reconciler.transaction)).frozen:
            detail = "Events are replayed only while the house is frozen after a restore."
            raise RefusedError(Code.CONFLICT, detail)
        yield reconciler
