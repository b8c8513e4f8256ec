"""Starts a new epoch in a store that has lost its latest history.

Players may have seen any deck in such a store. So no seat of the old epoch takes a bet or gets a signature,
unfinished rounds get their stakes back, and the house is frozen until it is reconciled.
"""

from collections.abc import Collection, Mapping

from cutcard.base.clock import MINUTE_MS
from cutcard.base.errors import SetupError
from cutcard.base.logs import log
from cutcard.cashier.deposit_addresses.addresses import set_all_spares_aside
from cutcard.dealer.corrections import refund_unfinished_rounds
from cutcard.enrolment.invitations import forget_invitations
from cutcard.enrolment.key_changes import restart_waits
from cutcard.enrolment.statements import issue_statements_for_new_epoch
from cutcard.events.feed import last_position
from cutcard.house.high_water import FAILED_OVER
from cutcard.house.house import House
from cutcard.house.key_changes import KeyKind, changes_in_folder, key_changes
from cutcard.house.state import read_state
from cutcard.recovery.events import RESTORED, RestoreData
from cutcard.recovery.key_report import deck_key_uses
from cutcard.recovery.rotation import active_key, apply_change, change_key, make_key
from cutcard.store.base import Transaction
from cutcard_verify.protocol.encoding import Json, format_time

# How much older than the store's last event a lost one may be, by a slow commit or a node's clock.
OVERLAP_MS = 10 * MINUTE_MS
_REFUND_REASON = "The house was restored from a backup."
# What a stale store has recorded since, such as a backup of itself, must not hide the gap before it.
# Nor must the events of counting, which an old copy records as soon as it is started, noticed or not.
_LAST_SOUND_TIME = (
    "SELECT time FROM events, high_water WHERE seq <= COALESCE(stale_after, seq) "
    "AND type <> 'house.backed_up' AND source IS NULL ORDER BY seq DESC LIMIT 1"
)


async def start_epoch(house: House, replaced_keys: Collection[KeyKind]) -> Json:
    new_keys = {kind: await make_key(house.keys, kind) for kind in dict.fromkeys(replaced_keys)}
    async with house.transaction(exclusive=True) as transaction:
        return await _start_epoch(house, transaction, new_keys)


async def freeze_after_failover(house: House) -> None:
    """Does what `cutcard restore --in-place` would, unless another node has."""
    async with house.transaction(exclusive=True) as transaction:
        if await transaction.value("SELECT retired FROM house") != FAILED_OVER:
            return
        report = await _start_epoch(house, transaction, {})
    log.error("house.frozen", advice="Run `cutcard reconcile status`.", **report)


async def _start_epoch(house: House, transaction: Transaction, new_keys: Mapping[KeyKind, str]) -> Json:
    transaction.write("UPDATE house SET retired = NULL, frozen = 1")
    timeline, _ = await house.store.replication(transaction)
    restored = await _open_epoch(house, transaction)
    transaction.write("UPDATE high_water SET timeline = ?, stale_after = NULL", timeline)
    await _follow_rotations(house, transaction)
    for kind, key in new_keys.items():
        await change_key(transaction, house.keys, kind, key, True, house.clock())
    await _require_active_keys(house, transaction)
    refunded = await refund_unfinished_rounds(house, transaction, _REFUND_REASON)
    await issue_statements_for_new_epoch(house, transaction)
    # Since the backup, a link may have been used, an address given out, or a change of keys stopped.
    forget_invitations(transaction)
    set_all_spares_aside(transaction)
    restart_waits(transaction, house.clock())
    uses = await deck_key_uses(transaction, house.store.dialect)
    # Old deck keys that webhook secrets or giveaway seeds still need.
    missing = {path.name: uses[key] for key in uses if not (path := house.keys.deck_key_path(key)).exists()}
    return {"house": house.id, **restored, "refunded_rounds": refunded, "missing_key_files": missing}


async def _open_epoch(house: House, transaction: Transaction) -> RestoreData:
    previous = (await read_state(transaction)).epoch
    last = await transaction.row("SELECT seq, time FROM events ORDER BY seq DESC LIMIT 1")
    last_seq, last_time = (last["seq"], last["time"]) if last else (0, previous)
    epoch = max(house.clock(), 1 + max(previous, last_time, _last_epoch_in_folder(house)))
    # A store that was backed up while frozen still lacks what the restore before this one lost.
    unreconciled = "SELECT lost_since FROM restores WHERE epoch = ? AND unfrozen IS NULL"
    lost_since = (
        await transaction.value(unreconciled, previous)
        or await transaction.value(_LAST_SOUND_TIME)
        or previous
    )
    transaction.write(
        "UPDATE epochs SET feed_end = ? WHERE epoch = ?", await last_position(transaction), previous
    )
    transaction.write("INSERT INTO epochs (epoch, after_event) VALUES (?, ?)", epoch, last_seq)
    transaction.write("UPDATE house SET epoch = ?", epoch)
    transaction.write("DELETE FROM key_sweep")
    transaction.insert("restores", epoch=epoch, lost_since=lost_since, last_seen_event=last_seq)
    # As a script, which may take as long as a large store needs.
    await transaction.run_script(
        f"INSERT INTO seen_events (id) SELECT id FROM events WHERE time >= {lost_since - OVERLAP_MS:d} "
        "ON CONFLICT (id) DO NOTHING;"
    )
    restored = RestoreData(
        epoch=format_time(epoch), previous_epoch=format_time(previous), lost_since=format_time(lost_since)
    )
    RESTORED.record(transaction, house.clock(), restored)
    return restored


def _last_epoch_in_folder(house: House) -> int:
    """A backup knows nothing of later epochs, and a clock may be wrong. 1.0.0 left a file for each."""
    house.high_water.load()
    names = (path.name.rpartition("-")[2] for path in house.keys.folder.glob(f"epoch-{house.id}-*"))
    return max([house.high_water.mark.epoch, *(int(name) for name in names if name.isdecimal())])


async def _follow_rotations(house: House, transaction: Transaction) -> None:
    newest = max((change.time for change in await key_changes(transaction)), default=0)
    for change in changes_in_folder(house.keys, house.id):
        if change.time > newest:
            apply_change(transaction, change, house.clock())


async def _require_active_keys(house: House, transaction: Transaction) -> None:
    state = await read_state(transaction)
    for kind, load in ((KeyKind.SIGNING, house.keys.signing_key), (KeyKind.DECK, house.keys.deck_key)):
        try:
            load(active_key(state, kind))
        except SetupError as error:
            raise SetupError(f"{error} If the key is lost for good, add --new-key {kind.value}.") from None
