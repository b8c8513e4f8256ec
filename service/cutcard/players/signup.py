"""Makes a player."""

import secrets
from typing import Annotated

from pydantic import Field

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TypedDict, about
from cutcard.base.identifiers import new_id
from cutcard.base.money import load_amount
from cutcard.house.house import House
from cutcard.ledger.entries import Origin
from cutcard.ledger.wallet import open_wallet
from cutcard.players.api_keys.keys import PlayerScope, issue_key
from cutcard.players.events import BALANCE_GRANTED, PLAYER_CREATED
from cutcard.store.base import Reader, Transaction
from cutcard.store.references import reference_key, resolve_reference
from cutcard_verify.protocol.encoding import format_amount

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


class NewPlayer(TypedDict):
    id: Annotated[str, Field(examples=["ply_3f9a1c0d7be24a6881d5"])]
    api_key: Annotated[str | None, about("Shown once: null on a repeat.")]
    referral_code: str


async def create_player(
    house: House, name: str | None, referrer: str | None, reference: str | None
) -> NewPlayer:
    player = new_id("ply")
    reference_lock = f"player-reference:{reference_key(reference or player)}"
    async with house.transaction(player, reference_lock) as transaction:
        referrer_id = await find_referrer(transaction, referrer) if referrer else None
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
        code = insert_player(transaction, player, name, referrer_id, reference, now)
        _, api_key = issue_key(transaction, player, "first key", PlayerScope, now)
        if house.is_demo:
            await grant_demo_balances(transaction, player, now)
    return {"id": player, "api_key": api_key, "referral_code": code}


def insert_player(
    transaction: Transaction,
    player: str,
    name: str | None,
    referrer: str | None,
    reference: str | None,
    now: int,
) -> str:
    """Returns their referral code."""
    code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
    transaction.insert(
        "players", id=player, name=name, reference=reference, referrer=referrer, referral_code=code, time=now
    )
    PLAYER_CREATED.record(transaction, now, {"player": player, "referrer": referrer, "reference": reference})
    return code


async def find_referrer(reader: Reader, id_or_code: str) -> str:
    found: str | None = await reader.value(
        "SELECT id FROM players WHERE id = ? OR referral_code = ?", id_or_code, id_or_code.strip().upper()
    )
    if found is None:
        raise RefusedError(Code.INVALID_REQUEST, "referrer: no player has this id or code.", "referrer")
    return found


async def grant_demo_balances(transaction: Transaction, player: str, now: int) -> None:
    for currency, amount in DEMO_BALANCES.items():
        await grant_play_money(transaction, player, currency, load_amount(amount), now)


async def grant_play_money(
    transaction: Transaction, player: str, currency: str, amount: int, now: int
) -> None:
    (await open_wallet(transaction, player, currency)).credit(Origin("grant", player, now), amount, "demo")
    BALANCE_GRANTED.record(
        transaction, now, {"player": player, "currency": currency, "amount": format_amount(amount)}
    )
