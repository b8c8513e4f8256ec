"""Makes a player."""

import secrets

from cutcard.base.errors import Code, RefusedError
from cutcard.base.identifiers import new_id
from cutcard.base.money import load_amount
from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard.ledger.wallet import wallet_from_row
from cutcard.players.api_keys.keys import PlayerScope, issue_key
from cutcard.store.base import Reader, Transaction
from cutcard.store.references import reference_key, resolve_reference
from cutcard_verify.protocol.encoding import Json

DEMO_BALANCES = {
    "ETH": "50",
    "BTC": "1",
    "TRX": "600000",
    "USDT": "10000",
    "DOGE": "3000000",
    "LTC": "300",
    "UNI": "4000",
    "APE": "7000",
    "CRV": "30000",
}
_CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_CODE_LENGTH = 12


async def create_player(house: House, name: str | None, referrer: str | None, reference: str | None) -> Json:
    player = new_id("ply")
    async with house.transaction(
        player, f"player-reference:{reference_key(reference or player)}"
    ) as transaction:
        referrer_id = await _find_referrer(transaction, referrer) if referrer else None
        reference = reference and await resolve_reference(transaction, "players", reference)
        earlier = await transaction.row(
            "SELECT id, name, referrer, referral_code FROM players WHERE reference = ?", reference
        )
        if earlier:
            if (earlier["name"], earlier["referrer"]) != (name, referrer_id):
                detail = "reference: it already names a player with another name or referrer."
                raise RefusedError(Code.CONFLICT, detail, "reference")
            return {"id": earlier["id"], "api_key": None, "referral_code": earlier["referral_code"]}
        now = house.clock()
        code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
        transaction.write(
            "INSERT INTO players (id, name, reference, referrer, referral_code, time) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            *(player, name, reference, referrer_id, code, now),
        )
        _, api_key = issue_key(transaction, player, "first key", PlayerScope, now)
        data = {"player": player, "referrer": referrer_id, "reference": reference}
        record_event(transaction, "player.created", now, data)
        if house.is_demo:
            _grant_play_money(transaction, player, now)
    return {"id": player, "api_key": api_key, "referral_code": code}


async def _find_referrer(reader: Reader, id_or_code: str) -> str:
    found: str | None = await reader.value(
        "SELECT id FROM players WHERE id = ? OR referral_code = ?", id_or_code, id_or_code.strip().upper()
    )
    if found is None:
        raise RefusedError(Code.INVALID_REQUEST, "referrer: no player has this id or code.", "referrer")
    return found


def _grant_play_money(transaction: Transaction, player: str, now: int) -> None:
    for currency, text in DEMO_BALANCES.items():
        amount = load_amount(text)
        wallet = wallet_from_row(transaction, player, currency, None)
        wallet.post("grant", player, now, available=amount, demo=-amount)
        record_event(
            transaction, "balance.granted", now, {"player": player, "currency": currency, "amount": text}
        )
