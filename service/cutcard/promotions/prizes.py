"""Prizes: awarded together, then each paid once, under its winner's lock, from the promotions account."""

import asyncio
from collections.abc import Sequence
from typing import Annotated

import orjson

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TimeText, TypedDict, about
from cutcard.base.identifiers import new_id
from cutcard.base.logs import log
from cutcard.base.money import load_amount, require_whole_units
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.ledger.balances import LARGEST_BALANCE
from cutcard.ledger.entries import Origin
from cutcard.ledger.reconciliations import repay_advance, repay_shortfall
from cutcard.ledger.wallet import Wallet, open_wallet
from cutcard.promotions.events import PRIZE_PAID, PRIZE_WAITING, PrizeFacts, PrizeTable
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, newest_first
from cutcard_verify.protocol.encoding import format_amount, format_time

SELECT_PRIZES = "SELECT prizes.*, periods.kind FROM prizes JOIN periods ON periods.id = prizes.period"
_READ_AT_ONCE = 100


class Prize(PrizeFacts):
    id: str
    awarded: TimeText
    paid: Annotated[TimeText | None, about("Null until the amount is in the winner's balance.")]
    waiting_for_room: Annotated[bool, about("The balance is too full. It is paid once there is room.")]


class Prizes(TypedDict):
    prizes: list[Prize]
    next: str | None


def load_prize_table(row: Row) -> PrizeTable:
    return {"name": row["name"], "currency": row["currency"], "prizes": orjson.loads(row["prizes"])}


def dump_prize_table(table: PrizeTable) -> dict[str, str]:
    """The columns that `races` and `giveaways` share."""
    prizes = orjson.dumps(table["prizes"]).decode()
    return {"name": table["name"], "currency": table["currency"], "prizes": prizes}


def require_whole_prizes(table: PrizeTable) -> None:
    for place, prize in enumerate(table["prizes"]):
        require_whole_units(load_amount(prize), table["currency"], f"prizes.{place}")


def require_payable(table: PrizeTable) -> None:
    """Refuses the table unless one balance could hold all of its prizes."""
    require_whole_prizes(table)
    if sum(map(load_amount, table["prizes"])) > LARGEST_BALANCE:
        most = format_amount(LARGEST_BALANCE)
        detail = f"prizes: together they are at most {most}, which is all that a balance can hold."
        raise RefusedError(Code.INVALID_REQUEST, detail, "prizes")


def award_prize(
    transaction: Transaction, period_id: str, place: int, player: str, currency: str, amount: str, now: int
) -> None:
    """The store refuses a second prize for one place. The caller has passed over excluded players."""
    insert = (
        "INSERT INTO prizes (id, period, place, player, currency, amount, awarded) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)"
    )
    transaction.write(insert, new_id("prz"), period_id, place, player, currency, amount, now)


async def pay_prizes(house: House) -> None:
    """A prize that its winner's balance has no room for stays owed, and holds up no other."""
    unpaid = f"{SELECT_PRIZES} WHERE prizes.paid IS NULL AND prizes.seq > ? ORDER BY prizes.seq LIMIT ?"
    after = 0
    while rows := await house.store.rows(unpaid, after, _READ_AT_ONCE):
        after = rows[-1]["seq"]
        for prize in rows:
            async with house.transaction(prize["player"]) as transaction:
                if (await read_state(transaction)).frozen:
                    return
                wallet = await open_wallet(transaction, prize["player"], prize["currency"])
                if load_amount(prize["amount"]) <= wallet.balance.room:
                    kept = await pay_prize(wallet, prize["id"], prize, house.clock())
                    await repay_shortfall(wallet, kept, prize["id"], house.clock())
                elif prize["delayed"] is None:
                    await _delay(transaction, prize, house.clock())
            await asyncio.sleep(0)


async def prizes_of_period(reader: Reader, period_id: str) -> Sequence[Row]:
    return await reader.rows("SELECT * FROM prizes WHERE period = ? ORDER BY place", period_id)


async def prizes_page(reader: Reader, player: str | None, page: Page) -> Prizes:
    condition, arguments = ("prizes.player = ?", [player]) if player else ("1 = 1", [])
    select = f"{SELECT_PRIZES} WHERE {condition}"
    rows, following = await newest_first(reader, select, *arguments, page=page, seq="prizes.seq")
    return {"prizes": [_view(row) for row in rows], "next": following}


async def pay_prize(wallet: Wallet, prize_id: str, prize: Row, now: int) -> int:
    """Returns what the balance has gained: the prize, less any advance that a replay made on it."""
    mark_paid = "UPDATE prizes SET paid = ? WHERE id = ? AND paid IS NULL RETURNING id"
    if not await wallet.transaction.row(mark_paid, now, prize_id):
        return 0
    amount = load_amount(prize["amount"])
    wallet.credit(Origin("prize", prize_id, now), amount, "promotions")
    PRIZE_PAID.record(wallet.transaction, now, {"prize": prize_id, **_facts(prize)})
    return amount - await repay_advance(wallet, amount, prize["period"], now)


async def _delay(transaction: Transaction, prize: Row, now: int) -> None:
    mark = "UPDATE prizes SET delayed = ? WHERE id = ? AND paid IS NULL AND delayed IS NULL RETURNING id"
    if await transaction.row(mark, now, prize["id"]):
        PRIZE_WAITING.record(transaction, now, {"prize": prize["id"], **_facts(prize)})
        log.warning("prize.waiting_for_room", prize=prize["id"], player=prize["player"])


def _facts(row: Row) -> PrizeFacts:
    return {
        "kind": row["kind"],
        "period": row["period"],
        "place": row["place"],
        "player": row["player"],
        "currency": row["currency"],
        "amount": row["amount"],
    }


def _view(row: Row) -> Prize:
    return {
        "id": row["id"],
        **_facts(row),
        "awarded": format_time(row["awarded"]),
        "paid": None if row["paid"] is None else format_time(row["paid"]),
        "waiting_for_room": row["paid"] is None and row["delayed"] is not None,
    }
