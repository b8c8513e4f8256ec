"""Does again what lost events say of accounts. It only ever restricts: nothing is loosened or reopened."""

import secrets

from cutcard.base.errors import Code, RefusedError
from cutcard.events.record import record_event
from cutcard.players.accounts import save_account_state
from cutcard.players.api_keys.keys import mark_revoked
from cutcard.players.player import find_player
from cutcard.players.protection.events import Setter
from cutcard.players.protection.exclusions import MOST_DAYS, exclude
from cutcard.players.protection.limits import PACE, PLAY_KINDS, Limit, LimitName, limits_in_force, save_limit
from cutcard.players.protection.pace import LONGEST_PACE_S
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.lost_money import Reconciling
from cutcard.store.references import resolve_reference

_SETTERS: tuple[Setter, ...] = ("player", "operator")
_PERIODS = ("day", "week", "month")


async def player_created(books: Reconciling, event: LostEvent) -> None:
    """With their old id, so that their money finds them. No event holds a key, so they need a new one."""
    player, reference = event.own_id("player", "ply"), event.optional_text("reference")
    transaction = books.transaction
    reference = reference and await resolve_reference(transaction, "players", reference, is_replay=True)
    known = await transaction.value("SELECT id FROM players WHERE id = ? OR reference = ?", player, reference)
    if known == player:
        return
    if known:
        raise RefusedError(Code.CONFLICT, f"{known} has been made since with this player's reference.")
    referrer = await transaction.value("SELECT id FROM players WHERE id = ?", event.optional_text("referrer"))
    transaction.write(
        "INSERT INTO players (id, reference, referrer, referral_code, time) VALUES (?, ?, ?, ?, ?)",
        *(player, reference, referrer, secrets.token_hex(6).upper(), event.time),
    )
    data = {"player": player, "referrer": referrer, "reference": reference}
    record_event(transaction, "player.created", books.now, data)


async def account_restricted(books: Reconciling, event: LostEvent) -> None:
    player, state = event.text("player"), event.type.removeprefix("player.")
    if (await find_player(books.transaction, player)).state not in (state, "closed"):
        save_account_state(books.transaction, player, state, event.text("reason"), books.now)


async def key_revoked(books: Reconciling, event: LostEvent) -> None:
    """A key that was also made since the backup is unknown here, and so is as good as revoked."""
    query = "SELECT id, player FROM api_keys WHERE id = ? AND revoked IS NULL"
    if live := await books.transaction.row(query, event.text("key")):
        mark_revoked(books.transaction, live["id"], live["player"], books.now)


async def exclusion_started(books: Reconciling, event: LostEvent) -> None:
    kind, set_by = event.choice("kind", MOST_DAYS), event.choice("set_by", _SETTERS)
    await exclude(books.transaction, event.text("player"), kind, event.moment("until"), set_by, books.now)


async def limit_changed(books: Reconciling, event: LostEvent) -> None:
    """A loosening that was waiting is dropped, and must be asked for again."""
    player, set_by = event.text("player"), event.choice("set_by", _SETTERS)
    if event.type == "pace.changed":
        told = Limit(LimitName(player, set_by, PACE), event.choice("seconds", range(LONGEST_PACE_S + 1)))
    else:
        kind, period = event.choice("kind", (*PLAY_KINDS, "deposit")), event.choice("period", _PERIODS)
        told = Limit(LimitName(player, set_by, kind, period, event.currency), event.amount("amount"))
    for current in await limits_in_force(books.transaction, player, books.now):
        if current.name == told.name and (
            current == told or told.name.is_looser(told.amount, current.amount)
        ):
            return
    save_limit(books.transaction, told, books.now)


HANDLERS = {
    "player.created": player_created,
    "player.suspended": account_restricted,
    "player.closed": account_restricted,
    "api_key.revoked": key_revoked,
    "exclusion.started": exclusion_started,
    "limit.changed": limit_changed,
    "pace.changed": limit_changed,
}
