"""The house's signed word on which keys an account has. Callers hold the player's lock."""

import asyncio
from collections.abc import Mapping
from typing import Annotated, Literal

import orjson

from cutcard.base.fields import HashText, TimeText, about
from cutcard.house.house import House
from cutcard.house.signer import Signed, Statement, sign
from cutcard.house.state import HouseState, read_state
from cutcard.store.base import Row, Transaction
from cutcard_verify.protocol.encoding import format_time
from cutcard_verify.protocol.statements import ACCOUNT

_SELECT_PLAYERS = "SELECT seq, id, play_key, withdrawal_key FROM players WHERE play_key IS NOT NULL"
_SIGNED_AT_ONCE = 500


class AccountStatement(Statement):
    type: Literal["cutcard.account.v1"]
    house: str
    epoch: TimeText
    player: str
    play_key: HashText
    withdrawal_key: HashText
    decks: Annotated[
        dict[str, int], about("The number of each seat's current deck. From it on, every bet is signed.")
    ]


SignedAccount = Signed[AccountStatement]


async def issue_statement(house: House, transaction: Transaction, player: str) -> SignedAccount:
    state = await read_state(transaction)
    (row,) = await transaction.rows(f"{_SELECT_PLAYERS} AND id = ?", player)
    seats = await transaction.rows(
        "SELECT table_id, number FROM seats WHERE player = ? AND epoch = ? ORDER BY table_id",
        player,
        state.epoch,
    )
    signed = await _sign(house, state, row, {seat["table_id"]: seat["number"] for seat in seats})
    _save(transaction, signed)
    return signed


async def current_statement(house: House, transaction: Transaction, player: str) -> SignedAccount | None:
    """Issued again where the house's key has changed, since a player may trust the new key alone."""
    state = await read_state(transaction)
    stored = await transaction.value(
        "SELECT signed FROM account_statements WHERE player = ? ORDER BY seq DESC LIMIT 1", player
    )
    if stored is None:
        return None
    last: SignedAccount = orjson.loads(stored)
    if last["statement"]["key"] == state.signing_key:
        return last
    return await issue_statement(house, transaction, player)


async def issue_statements_for_new_epoch(house: House, transaction: Transaction) -> None:
    """For every account that has keys. Nobody has a seat in the epoch yet."""
    state, last = await read_state(transaction), 0
    select = f"{_SELECT_PLAYERS} AND seq > ? ORDER BY seq LIMIT {_SIGNED_AT_ONCE}"
    while rows := await transaction.rows(select, last):
        for signed in await asyncio.gather(*(_sign(house, state, row, {}) for row in rows)):
            _save(transaction, signed)
        last = rows[-1]["seq"]


async def _sign(house: House, state: HouseState, player: Row, decks: Mapping[str, int]) -> SignedAccount:
    statement = AccountStatement(
        type=ACCOUNT,
        key=state.signing_key,
        house=state.id,
        epoch=format_time(state.epoch),
        player=player["id"],
        play_key=player["play_key"],
        withdrawal_key=player["withdrawal_key"],
        decks=dict(decks),
        time=format_time(house.clock()),
    )
    return await sign(house.keys, statement)


def _save(transaction: Transaction, signed: SignedAccount) -> None:
    transaction.insert(
        "account_statements", player=signed["statement"]["player"], signed=orjson.dumps(signed).decode()
    )
