"""A draw as the store holds it, how it is called off, and what all its steps share.

A draw goes from open to frozen to drawn, and never back. Only an open one can be cancelled or become void.
Its id is the name of the lock that each of these steps takes.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self, cast

import orjson

from cutcard.base.errors import Code, RefusedError
from cutcard.house import secrecy
from cutcard.house.house import House
from cutcard.house.keyring import Keyring
from cutcard.house.signer import Statement, sign
from cutcard.house.state import HouseState, read_state
from cutcard.promotions.giveaways.events import DRAW_CANCELLED
from cutcard.promotions.periods import Period, PeriodState, finish_period
from cutcard.promotions.progress import COUNTING_LOCK
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import Json, digest, format_time
from cutcard_verify.protocol.statements import DRAW_CANCELLATION

SELECT_DRAWS = (
    "SELECT periods.*, giveaway, name, stage, deck_key, secret, copied_through, entrants, tickets, "
    "opening, list, ending FROM draws JOIN periods ON periods.id = draws.id "
    "JOIN giveaways ON giveaways.id = draws.giveaway"
)


class Stage(StrEnum):
    OPEN = "open"
    FROZEN = "frozen"
    DRAWN = "drawn"
    CANCELLED = "cancelled"
    VOID = "void"


@dataclass(frozen=True, slots=True)
class StoredDraw:
    id: str
    giveaway: str
    period: Period
    stage: Stage
    opening: Json
    listing: Json
    """The list's statement, or empty."""
    result: Json
    """The result's statement, or empty."""
    row: Row = field(repr=False)

    @classmethod
    def from_row(cls, row: Row) -> Self:
        stage = Stage(row["stage"])
        opening, listing = _statement(row["opening"]), _statement(row["list"])
        result = _statement(row["ending"]) if stage is Stage.DRAWN else {}
        return cls(row["id"], row["giveaway"], Period.from_row(row), stage, opening, listing, result, row)

    def decrypt_seed(self, keys: Keyring) -> str:
        key = keys.deck_key(self.row["deck_key"])
        return secrecy.decrypt(key, self.row["secret"], self.id.encode()).decode()

    def may_have_lost_its_list(self, state: HouseState) -> bool:
        """A day that was over by the last restore may have had a list and a result that the store lacks."""
        return self.stage is Stage.OPEN and self.period.end <= state.epoch


def _statement(signed: str | None) -> Json:
    return orjson.loads(signed)["statement"] if signed else {}


async def find_draw(reader: Reader, draw_id: str) -> StoredDraw:
    row = await reader.row(f"{SELECT_DRAWS} WHERE draws.id = ?", draw_id)
    if row is None:
        raise RefusedError(Code.NOT_FOUND, "There is no such draw. GET /v1/draws lists them.")
    return StoredDraw.from_row(row)


async def draws_at(reader: Reader, stage: Stage) -> list[StoredDraw]:
    """Not paged, so use it only for open and frozen draws, which are few."""
    rows = await reader.rows(f"{SELECT_DRAWS} WHERE stage = ? ORDER BY periods.seq", stage.value)
    return [StoredDraw.from_row(row) for row in rows]


def end_draw(transaction: Transaction, draw: StoredDraw, stage: Stage, ending: str | None) -> None:
    """Stores the signed result or cancellation, and forgets the encrypted seed."""
    update = "UPDATE draws SET stage = ?, ending = ?, deck_key = NULL, secret = NULL WHERE id = ?"
    transaction.write(update, stage.value, ending, draw.id)


async def page_entries(reader: Reader, draw_id: str, digest: str) -> list[list[str]]:
    return list(_statement(await signed_page(reader, draw_id, digest))["entries"])


async def signed_page(reader: Reader, draw_id: str, digest: str) -> str:
    select = "SELECT signed FROM draw_pages WHERE draw = ? AND digest = ?"
    signed: str = await reader.value(select, draw_id, digest)
    return signed


@dataclass(frozen=True, slots=True)
class Signer:
    """Signs for one draw at one moment."""

    house: House
    state: HouseState
    draw: str
    now: int

    def statement(self, statement_type: str, **members: object) -> Json:
        common = {"key": self.state.signing_key, "time": format_time(self.now), "house": self.state.id}
        return {"type": statement_type, **common, "draw": self.draw, **members}

    async def signed(self, statement: Json) -> str:
        return orjson.dumps(await sign(self.house.keys, cast(Statement, statement))).decode()


async def cancel_draw(house: House, draw_id: str) -> StoredDraw:
    async with house.transaction(COUNTING_LOCK, draw_id) as transaction:
        draw = await find_draw(transaction, draw_id)
        if draw.listing:
            raise RefusedError(Code.CONFLICT, "This draw's list is frozen, so it can no longer be cancelled.")
        if draw.stage is Stage.OPEN:
            await call_off(house, transaction, draw)
        return await find_draw(transaction, draw_id)


async def call_off(house: House, transaction: Transaction, draw: StoredDraw) -> None:
    """If a restore may have lost its list, it becomes void: a signed cancellation could contradict that."""
    state, now = await read_state(transaction), house.clock()
    stage, ending = Stage.VOID, None
    if not draw.may_have_lost_its_list(state):
        signer = Signer(house, state, draw.id, now)
        cancellation = signer.statement(DRAW_CANCELLATION, opening=digest(draw.opening))
        stage, ending = Stage.CANCELLED, await signer.signed(cancellation)
    finish_period(transaction, draw.id, PeriodState.CANCELLED, now)
    end_draw(transaction, draw, stage, ending)
    is_void = stage is Stage.VOID
    DRAW_CANCELLED.record(transaction, now, {"draw": draw.id, "giveaway": draw.giveaway, "void": is_void})
