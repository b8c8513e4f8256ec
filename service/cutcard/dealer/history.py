"""Reads a player's rounds and proofs."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass

import orjson

from cutcard.base.clock import END_OF_TIME_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.dealer.round_rows import SELECT_ROUNDS, round_from_row
from cutcard.house.public_keys import published_keys
from cutcard.ledger.balances import Balance
from cutcard.store.base import Reader, Row
from cutcard.store.paging import Page, newest_first
from cutcard_verify.protocol.encoding import Json

_PLAYED = "rounds.state <> 'reshuffled'"
_LINES_AT_ONCE = 100


def no_such_round() -> RefusedError:
    return RefusedError(Code.NOT_FOUND, "There is no such round.")


async def owner_of(reader: Reader, round_id: str) -> str:
    player: str | None = await reader.value(f"SELECT player FROM rounds WHERE id = ? AND {_PLAYED}", round_id)
    if player is None:
        raise no_such_round()
    return player


async def find_round(reader: Reader, player: str, round_id: str) -> Json:
    row = await reader.row(
        f"{SELECT_ROUNDS} WHERE rounds.id = ? AND rounds.player = ? AND {_PLAYED}", round_id, player
    )
    if row is None:
        raise no_such_round()
    return _view(row)


async def rounds_page(reader: Reader, player: str, page: Page) -> Json:
    select = f"{SELECT_ROUNDS} WHERE rounds.player = ? AND {_PLAYED}"
    rows, following = await newest_first(reader, select, player, page=page, seq="rounds.seq")
    return {"rounds": [_view(row) for row in rows], "next": following}


def _view(row: Row) -> Json:
    return round_from_row(row).view(Balance.from_row(row))


@dataclass(frozen=True)
class Export:
    """A player's proofs, for the decks that ended from `start` up to but not at `end`."""

    player: str
    table: str | None = None
    start: int = 0
    end: int = END_OF_TIME_MS

    async def lines(self, reader: Reader) -> AsyncIterator[bytes]:
        """JSON Lines, a page at a time, holding no connection while the player downloads."""
        rotations = (await published_keys(reader))["rotations"]
        yield _lines(rotations)
        async for page in self._proofs(reader):
            yield page
        async for page in self._reversals(reader):
            yield page
        # The key may have been rotated while we wrote.
        yield _lines((await published_keys(reader))["rotations"][len(rotations) :])

    async def _proofs(self, reader: Reader) -> AsyncIterator[bytes]:
        after = (self.start, 0)
        while rows := await reader.rows(
            f"{SELECT_ROUNDS} WHERE rounds.player = ? AND (rounds.ended, rounds.seq) > (?, ?) "
            "AND rounds.ended < ? ORDER BY rounds.ended, rounds.seq LIMIT ?",
            *(self.player, *after, self.end, _LINES_AT_ONCE),
        ):
            after = (rows[-1]["ended"], rows[-1]["seq"])
            proofs = (round_from_row(row).proof() for row in rows if self.table in (None, row["table_id"]))
            yield _lines([proof for proof in proofs if proof])
            await asyncio.sleep(0)

    async def _reversals(self, reader: Reader) -> AsyncIterator[bytes]:
        after = 0
        while rows := await reader.rows(
            "SELECT reversals.seq, signed, table_id FROM reversals "
            "JOIN rounds ON rounds.id = reversals.round "
            "JOIN seats ON seats.seq = rounds.seat WHERE reversals.player = ? AND reversals.seq > ? "
            "AND rounds.ended >= ? AND rounds.ended < ? ORDER BY reversals.seq LIMIT ?",
            *(self.player, after, self.start, self.end, _LINES_AT_ONCE),
        ):
            after = rows[-1]["seq"]
            yield _lines(
                [orjson.loads(row["signed"]) for row in rows if self.table in (None, row["table_id"])]
            )


def _lines(documents: list[Json]) -> bytes:
    return b"".join(orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE) for document in documents)
