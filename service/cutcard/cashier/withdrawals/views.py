"""A withdrawal as a reply shows it: with its player's debts, so that nobody pays past one unawares."""

from collections.abc import Collection, Sequence
from typing import Annotated

from cutcard.base.fields import AmountText, HashText, TimeText, TypedDict, about
from cutcard.cashier.withdrawals import withdrawal
from cutcard.cashier.withdrawals.events import WithdrawalFacts
from cutcard.ledger.debts import debts_view, read_debts
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import format_time


class Withdrawal(WithdrawalFacts):
    id: str
    time: Annotated[TimeText, about("When it was requested.")]
    updated: TimeText
    debts: Annotated[dict[str, AmountText], about("What the player owes the house now, by currency.")]
    withdrawal_key: Annotated[HashText | None, about("The account's key now, where it has one.")]


class Withdrawals(TypedDict):
    withdrawals: list[Withdrawal]
    next: str | None


async def withdrawal_views(reader: Reader, records: Sequence[withdrawal.Withdrawal]) -> list[Withdrawal]:
    players = {record.player for record in records}
    debts, keys = await read_debts(reader, players), await _withdrawal_keys(reader, players)
    return [
        {
            "id": record.id,
            **record.facts(),
            "time": format_time(record.time),
            "updated": format_time(record.updated),
            "debts": debts_view(debts, record.player),
            "withdrawal_key": keys[record.player],
        }
        for record in records
    ]


async def _withdrawal_keys(reader: Reader, players: Collection[str]) -> dict[str, str | None]:
    if not players:
        return {}
    select = f"SELECT id, withdrawal_key FROM players WHERE id IN ({', '.join('?' * len(players))})"
    return {row["id"]: row["withdrawal_key"] for row in await reader.rows(select, *players)}
