"""Does again what lost events say of players' signing keys.

What the feed says came first, so it outranks whatever was done with the account since the restore.
"""

import re

from cutcard.base.errors import Code, RefusedError
from cutcard.enrolment.events import KEYS_REGISTERED
from cutcard.enrolment.key_changes import (
    WAIT_MS,
    Change,
    complete_change,
    find_change,
    pending_change,
    save_change,
)
from cutcard.enrolment.signing_keys import SigningKeys, claim_keys, set_first_keys, usable_key
from cutcard.players.api_keys.keys import revoke_all_keys
from cutcard.players.player import find_player
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.reconciler import Reconciler


async def keys_registered(reconciler: Reconciler, event: LostEvent) -> None:
    transaction, player, keys = reconciler.transaction, event.text("player"), _keys(event)
    terms = event.read("terms", _hex) if event.data.get("terms") else None
    claim_keys(transaction, player, keys, event.time)
    stored = SigningKeys.of(await find_player(transaction, player))
    if stored == keys or await _has_changed_keys_after(reconciler, player, event.time):
        return
    await set_first_keys(reconciler.house, transaction, player, keys, terms, event.time)
    if stored:
        # Somebody registered these since the restore, and may have signed in with them.
        await revoke_all_keys(transaction, player, reconciler.now)
        # The lost event kept its id, so the feed's readers skip it, and would end on the other keys.
        KEYS_REGISTERED.record(transaction, reconciler.now, {**keys.facts(player), "terms": terms})


async def change_started(reconciler: Reconciler, event: LostEvent) -> None:
    """It waits its whole time again, since the feed may end before the event that stopped it."""
    transaction, lost = reconciler.transaction, _change(reconciler, event)
    if await find_change(transaction, lost.id):
        return
    if SigningKeys.of(await find_player(transaction, lost.player)) is None:
        raise RefusedError(
            Code.CONFLICT, "The account has no keys. Replay its signing_keys.registered first."
        )
    if other := await pending_change(transaction, lost.player):
        raise RefusedError(Code.CONFLICT, f"{other.id} is under way. Replay its end first, or stop it.")
    lost.effective = reconciler.now + WAIT_MS
    save_change(transaction, lost, "pending", reconciler.now)


async def change_stopped(reconciler: Reconciler, event: LostEvent) -> None:
    lost = _change(reconciler, event)
    stored = await find_change(reconciler.transaction, lost.id)
    if stored is None or stored.state == "pending":
        save_change(reconciler.transaction, stored or lost, "stopped", reconciler.now)


async def change_completed(reconciler: Reconciler, event: LostEvent) -> None:
    transaction, lost = reconciler.transaction, _change(reconciler, event)
    stored = await find_change(transaction, lost.id)
    if stored and stored.state == "completed":
        return
    if await _has_changed_keys_after(reconciler, lost.player, lost.effective):
        save_change(transaction, lost, "completed", reconciler.now)
    else:
        await complete_change(reconciler.house, transaction, lost)


async def _has_changed_keys_after(reconciler: Reconciler, player: str, time: int) -> bool:
    """So that an event which is replayed late does not bring older keys back."""
    query = "SELECT 1 FROM player_key_changes WHERE player = ? AND state = 'completed' AND effective > ?"
    return await reconciler.transaction.row(query, player, time) is not None


def _change(reconciler: Reconciler, event: LostEvent) -> Change:
    """Also claims its keys, as its start did."""
    lost = Change(
        event.own_id("change", "chg"), event.text("player"), _keys(event), event.moment("effective")
    )
    claim_keys(reconciler.transaction, lost.player, lost.keys, event.time)
    return lost


def _keys(event: LostEvent) -> SigningKeys:
    return SigningKeys(event.read("play_key", _public_key), event.read("withdrawal_key", _public_key))


def _public_key(text: str) -> str:
    return usable_key(_hex(text))


def _hex(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", text):
        raise ValueError
    return text


HANDLERS = {
    "signing_keys.registered": keys_registered,
    "key_change.started": change_started,
    "key_change.stopped": change_stopped,
    "key_change.completed": change_completed,
}
