"""Does again what lost events say of accounts. It only ever restricts: nothing is loosened or reopened."""

import secrets

from cutcard.errors import Code, RefusedError
from cutcard.events.record import record_event
from cutcard.recovery.lost_event import LostEvent
from cutcard.recovery.lost_money import Reconciling


async def player_created(books: Reconciling, event: LostEvent) -> None:
    """With their old id, so that their money finds them. No event holds a key, so they need a new one."""
    player, reference = event.own_id("player", "ply"), event.optional_text("reference")
    transaction = books.transaction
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


HANDLERS = {"player.created": player_created}
