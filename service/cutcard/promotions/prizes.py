"""Prizes: awarded together, then each paid once, under its winner's lock, from the promotions account."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from cutcard.base.errors import Code, RefusedError
from cutcard.base.identifiers import new_id
from cutcard.base.logs import log
from cutcard.base.money import load_amount, require_whole_units
from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.ledger.balances import LARGEST_BALANCE
from cutcard.ledger.entries import Origin
from cutcard.ledger.reconciliations import repay_advance, repay_shortfall
from cutcard.ledger.wallet import Wallet, open_wallet
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, newest_first
from cutcard_verify.protocol.encoding import Json, format_amount, format_time

SELECT_PRIZES = "SELECT prizes.*, periods.kind FROM prizes JOIN periods ON periods.id = prizes.period"
_READ_AT_ONCE = 100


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
    is_delayed: bool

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
            is_delayed=row["paid"] is None and row["delayed"] is not None,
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
        times = {"awarded": format_time(self.awarded), "paid": paid}
        return {"id": self.id, **self.facts(), **times, "waiting_for_room": self.is_delayed}


def require_payable(prizes: Sequence[int], currency: str) -> None:
    """Of the prizes that a race or a giveaway's day offers."""
    for place, prize in enumerate(prizes):
        require_whole_units(prize, currency, f"prizes.{place}")
    if sum(prizes) > LARGEST_BALANCE:
        most = format_amount(LARGEST_BALANCE)
        detail = f"prizes: together they are at most {most}, which is all that a balance can hold."
        raise RefusedError(Code.INVALID_REQUEST, detail, "prizes")


def award_prize(
    transaction: Transaction, period_id: str, place: int, player: str, currency: str, amount: int, now: int
) -> None:
    """The store refuses a second prize for one place. The caller has passed over excluded players."""
    transaction.write(
        "INSERT INTO prizes (id, period, place, player, currency, amount, awarded) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        new_id("prz"),
        period_id,
        place,
        player,
        currency,
        format_amount(amount),
        now,
    )


async def pay_prizes(house: House) -> None:
    """A prize that its winner's balance has no room for stays owed, and holds up no other."""
    unpaid = f"{SELECT_PRIZES} WHERE prizes.paid IS NULL AND prizes.seq > ? ORDER BY prizes.seq LIMIT ?"
    after = 0
    while rows := await house.store.rows(unpaid, after, _READ_AT_ONCE):
        after = rows[-1]["seq"]
        for prize in map(Prize.from_row, rows):
            async with house.transaction(prize.player) as transaction:
                if (await read_state(transaction)).frozen:
                    return
                wallet = await open_wallet(transaction, prize.player, prize.currency)
                if prize.amount <= wallet.balance.room:
                    kept = await pay_prize(wallet, prize, house.clock())
                    await repay_shortfall(wallet, kept, prize.id, house.clock())
                elif not prize.is_delayed:
                    await _delay(transaction, prize, house.clock())
            await asyncio.sleep(0)


async def prizes_of_period(reader: Reader, period_id: str) -> list[Prize]:
    rows = await reader.rows(f"{SELECT_PRIZES} WHERE prizes.period = ? ORDER BY prizes.place", period_id)
    return [Prize.from_row(row) for row in rows]


async def prizes_page(reader: Reader, player: str | None, page: Page) -> Json:
    condition, arguments = ("prizes.player = ?", [player]) if player else ("1 = 1", [])
    rows, following = await newest_first(
        reader, f"{SELECT_PRIZES} WHERE {condition}", *arguments, page=page, seq="prizes.seq"
    )
    return {"prizes": [Prize.from_row(row).view() for row in rows], "next": following}


async def pay_prize(wallet: Wallet, prize: Prize, now: int) -> int:
    """Returns what the balance has gained: the prize, less any advance that a replay made on it."""
    mark_paid = "UPDATE prizes SET paid = ? WHERE id = ? AND paid IS NULL RETURNING id"
    if not await wallet.transaction.row(mark_paid, now, prize.id):
        return 0
    wallet.credit(Origin("prize", prize.id, now), prize.amount, "promotions")
    record_event(wallet.transaction, "prize.paid", now, {"prize": prize.id, **prize.facts()})
    return prize.amount - await repay_advance(wallet, prize.amount, prize.period, now)


async def _delay(transaction: Transaction, prize: Prize, now: int) -> None:
    mark = "UPDATE prizes SET delayed = ? WHERE id = ? AND paid IS NULL AND delayed IS NULL RETURNING id"
    if await transaction.row(mark, now, prize.id):
        record_event(transaction, "prize.waiting_for_room", now, {"prize": prize.id, **prize.facts()})
        log.warning("prize.waiting_for_room", prize=prize.id, player=prize.player)
