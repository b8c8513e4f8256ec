"""Prizes: awarded together, then each paid once, under its winner's lock, from the promotions account."""

from dataclasses import dataclass
from typing import Self

from cutcard.cashier.debts import repay_from_prize
from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.identifiers import new_id
from cutcard.ledger.wallet import open_wallet
from cutcard.money import load_amount
from cutcard.paging import newest_first
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import Json, format_amount, format_time

SELECT_PRIZES = "SELECT prizes.*, periods.kind FROM prizes JOIN periods ON periods.id = prizes.period"
_PAID_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class Prize:
    id: str
    kind: str
    period: str
    place: int
    player: str
    currency: str
    amount: int
    awarded: int
    paid: int | None

    @classmethod
    def from_row(cls, row: Row) -> Self:
        return cls(
            id=row["id"],
            kind=row["kind"],
            period=row["period"],
            place=row["place"],
            player=row["player"],
            currency=row["currency"],
            amount=load_amount(row["amount"]),
            awarded=row["awarded"],
            paid=row["paid"],
        )

    def facts(self) -> Json:
        return {
            "kind": self.kind,
            "period": self.period,
            "place": self.place,
            "player": self.player,
            "currency": self.currency,
            "amount": format_amount(self.amount),
        }

    def view(self) -> Json:
        paid = None if self.paid is None else format_time(self.paid)
        return {"id": self.id, **self.facts(), "awarded": format_time(self.awarded), "paid": paid}


def award_prize(
    transaction: Transaction, period_id: str, place: int, player: str, currency: str, amount: int, now: int
) -> None:
    """The store refuses a second prize for one place. The caller has passed over excluded players."""
    transaction.write(
        "INSERT INTO prizes (id, period, place, player, currency, amount, awarded) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(new_id("prz"), period_id, place, player, currency, format_amount(amount), now),
    )


async def pay_prizes(house: House) -> bool:
    """True where more may wait."""
    rows = await house.store.rows(
        f"{SELECT_PRIZES} WHERE prizes.paid IS NULL ORDER BY prizes.seq LIMIT {_PAID_AT_ONCE}"
    )
    for prize in map(Prize.from_row, rows):
        async with house.transaction(prize.player) as transaction:
            if (await read_state(transaction)).frozen:
                return False
            await _pay(transaction, prize, house.clock())
    return len(rows) == _PAID_AT_ONCE


async def prizes_of_period(reader: Reader, period_id: str) -> list[Prize]:
    rows = await reader.rows(f"{SELECT_PRIZES} WHERE prizes.period = ? ORDER BY prizes.place", period_id)
    return [Prize.from_row(row) for row in rows]


async def prizes_page(reader: Reader, player: str | None, cursor: str | None, limit: int) -> Json:
    condition, arguments = ("prizes.player = ?", [player]) if player else ("1 = 1", [])
    rows, following = await newest_first(
        reader, f"{SELECT_PRIZES} WHERE {condition}", *arguments, cursor=cursor, limit=limit, seq="prizes.seq"
    )
    return {"prizes": [Prize.from_row(row).view() for row in rows], "next": following}


async def _pay(transaction: Transaction, prize: Prize, now: int) -> None:
    mark_paid = "UPDATE prizes SET paid = ? WHERE id = ? AND paid IS NULL RETURNING id"
    if await transaction.row(mark_paid, now, prize.id):
        wallet = await open_wallet(transaction, prize.player, prize.currency)
        wallet.post("prize", prize.id, now, available=prize.amount, promotions=-prize.amount)
        record_event(transaction, "prize.paid", now, {"prize": prize.id, **prize.facts()})
        await repay_from_prize(wallet, prize.amount, prize.id, prize.period, now)
