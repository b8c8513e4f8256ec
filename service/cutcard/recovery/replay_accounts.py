"""Does again what lost events say of accounts. It only ever restricts: nothing is loosened or reopened."""

from cutcard.base.errors import Code, RefusedError
from cutcard.house.house import DEMO_PREFIX
from cutcard.house.state import read_state
from cutcard.players.accounts import save_account_state
from cutcard.players.api_keys.keys import mark_revoked
from cutcard.players.player import find_player
from cutcard.players.protection.events import Setter
from cutcard.players.protection.exclusions import MOST_DAYS, exclude
from cutcard.players.protection.limits import PACE, PLAY_KINDS, Limit, LimitName, limits_in_force, save_limit
from cutcard.players.protection.pace import LONGEST_PACE_S
from cutcard.players.signup import grant_play_money, insert_player
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.reconciler import Reconciler
from cutcard.store.references import resolve_reference

_SETTERS: tuple[Setter, ...] = ("player", "operator")
_PERIODS = ("day", "week", "month")


async def player_created(reconciler: Reconciler, event: LostEvent) -> None:
    """With their old id, so that their money finds them. No event holds an API key: they need a new one."""
    player, reference = event.own_id("player", "ply"), event.optional_text("reference")
    transaction = reconciler.transaction
    reference = reference and await resolve_reference(transaction, "players", reference, is_replay=True)
    stored = await transaction.value(
        "SELECT id FROM players WHERE id = ? OR reference = ?", player, reference
    )
    if stored == player:
        return
    if stored:
        raise RefusedError(Code.CONFLICT, f"{stored} has been made since with this player's reference.")
    referrer = await transaction.value("SELECT id FROM players WHERE id = ?", event.optional_text("referrer"))
    insert_player(transaction, player, None, referrer, reference, event.time)


async def account_restricted(reconciler: Reconciler, event: LostEvent) -> None:
    player, state = event.text("player"), event.type.removeprefix("player.")
    if (await find_player(reconciler.transaction, player)).state not in (state, "closed"):
        save_account_state(reconciler.transaction, player, state, event.text("reason"), reconciler.now)


async def key_revoked(reconciler: Reconciler, event: LostEvent) -> None:
    """A key that was also made since the backup is unknown here, and so is as good as revoked."""
    query = "SELECT id, player FROM api_keys WHERE id = ? AND revoked IS NULL"
    if live := await reconciler.transaction.row(query, event.text("key")):
        mark_revoked(reconciler.transaction, live["id"], live["player"], reconciler.now)


async def exclusion_started(reconciler: Reconciler, event: LostEvent) -> None:
    kind, set_by = event.choice("kind", MOST_DAYS), event.choice("set_by", _SETTERS)
    await exclude(
        reconciler.transaction, event.text("player"), kind, event.moment("until"), set_by, reconciler.now
    )


async def limit_changed(reconciler: Reconciler, event: LostEvent) -> None:
    """A loosening that was waiting is dropped, and must be asked for again."""
    player, set_by = event.text("player"), event.choice("set_by", _SETTERS)
    if event.type == "pace.changed":
        lost = Limit(LimitName(player, set_by, PACE), event.choice("seconds", range(LONGEST_PACE_S + 1)))
    else:
        kind, period = event.choice("kind", (*PLAY_KINDS, "deposit")), event.choice("period", _PERIODS)
        lost = Limit(LimitName(player, set_by, kind, period, event.currency), event.amount("amount"))
    for current in await limits_in_force(reconciler.transaction, player, reconciler.now):
        if current.name == lost.name and (
            current == lost or lost.name.is_looser(lost.amount, current.amount)
        ):
            return
    save_limit(reconciler.transaction, lost, reconciler.now)


async def balance_granted(reconciler: Reconciler, event: LostEvent) -> None:
    transaction, player = reconciler.transaction, event.text("player")
    if not (await read_state(transaction)).id.startswith(DEMO_PREFIX):
        raise RefusedError(Code.CONFLICT, "Only a demo house gives play money.")
    query = "SELECT 1 FROM ledger WHERE subject = ? AND currency = ? AND cause = 'grant'"
    if not await transaction.row(query, player, event.currency):
        await grant_play_money(transaction, player, event.currency, event.amount("amount"), reconciler.now)


HANDLERS = {
    "balance.granted": balance_granted,
    "player.created": player_created,
    "player.suspended": account_restricted,
    "player.closed": account_restricted,
    "api_key.revoked": key_revoked,
    "exclusion.started": exclusion_started,
    "limit.changed": limit_changed,
    "pace.changed": limit_changed,
}
