"""A draw as the store holds it, and what all its steps share.

A draw only moves forward, under the lock that is its id: open, then frozen, then drawn. Only an open one can
be cancelled or become void.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

import orjson

from cutcard.base.errors import Code, RefusedError
from cutcard.house.house import House
from cutcard.house.state import HouseState
from cutcard.promotions.periods import Period
from cutcard.store.base import Reader, Row
from cutcard_verify.protocol.encoding import Json, format_time

GIVEAWAY = "giveaway"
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
class Draw:
    id: str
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
        return cls(row["id"], Period.from_row(row), stage, opening, listing, result, row)

    def may_have_been_frozen_before(self, state: HouseState) -> bool:
        """A day that was over by the last restore may have had a list and a result that the store lacks."""
        return self.stage is Stage.OPEN and self.period.end <= state.epoch


def _statement(signed: str | None) -> Json:
    return orjson.loads(signed)["statement"] if signed else {}


async def find_draw(reader: Reader, draw_id: str) -> Draw:
    row = await reader.row(f"{SELECT_DRAWS} WHERE draws.id = ?", draw_id)
    if row is None:
        raise RefusedError(Code.NOT_FOUND, "There is no such draw. GET /v1/draws lists them.")
    return Draw.from_row(row)


async def draws_at(reader: Reader, stage: Stage) -> list[Draw]:
    """For the open and the frozen, which are few."""
    rows = await reader.rows(f"{SELECT_DRAWS} WHERE stage = ? ORDER BY periods.seq", stage.value)
    return [Draw.from_row(row) for row in rows]


async def page_entries(reader: Reader, draw_id: str, digest: str) -> list[list[str]]:
    entries: list[list[str]] = orjson.loads(await signed_page(reader, draw_id, digest))["statement"][
        "entries"
    ]
    return entries


async def signed_page(reader: Reader, draw_id: str, digest: str) -> str:
    signed: str = await reader.value(
        "SELECT signed FROM draw_pages WHERE draw = ? AND digest = ?", draw_id, digest
    )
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

    def signed(self, statement: Json) -> str:
        return orjson.dumps(self.house.keys.signed(statement)).decode()
