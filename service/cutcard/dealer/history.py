"""Reads a player's rounds and proofs."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Set
from dataclasses import dataclass
from typing import cast

import orjson

from cutcard.base.clock import END_OF_TIME_MS
from cutcard.dealer import shapes
from cutcard.dealer.round_rows import SELECT_ROUNDS, round_from_row
from cutcard.dealer.step import no_such_round
from cutcard.house.key_changes import key_changes, leaked_keys
from cutcard.house.public_keys import Rotation, published_keys
from cutcard.house.signer import Signed
from cutcard.ledger.balances import Balance
from cutcard.store.base import Reader, Row, Store
from cutcard.store.paging import ALL_TIME, Page, Span, Where, matching, newest_first
from cutcard_verify.protocol.encoding import Json, parse_time

_PLAYED = "rounds.state <> 'reshuffled'"
_SELECT_PLAYED = f"{SELECT_ROUNDS} WHERE rounds.player = ? AND {_PLAYED}"
# Spelt as the partial index is.
_UNDONE = "rounds.state IN ('expired', 'voided', 'reversed')"
_LINES_AT_ONCE = 100


async def owner_of(reader: Reader, round_id: str) -> str:
    player: str | None = await reader.value(f"SELECT player FROM rounds WHERE id = ? AND {_PLAYED}", round_id)
    if player is None:
        raise no_such_round()
    return player


async def find_round(reader: Reader, player: str, round_id: str) -> shapes.Round:
    row = await reader.row(f"{_SELECT_PLAYED} AND rounds.id = ?", player, round_id)
    if row is None:
        raise no_such_round()
    return _view(row)


async def rounds_page(reader: Reader, player: str, page: Page) -> shapes.Rounds:
    return await _page(reader, Where().add("rounds.player = ?", player), page)


async def filtered_rounds(
    store: Store,
    player: str,
    page: Page,
    span: Span,
    table: str | None,
    currency: str | None,
    state: shapes.RoundState | None,
) -> shapes.Rounds:
    if span == ALL_TIME and not (table or currency or state):
        # With no snapshot: there are few, and slow downloads may hold them all.
        return await rounds_page(store, player, page)
    where = (
        Where()
        .within(span, "rounds.started")
        .add("rounds.currency = ?", currency)
        .add("rounds.state = ?", state)
    )
    # It may pass over all of a player's rounds, which must not hold up bets.
    async with store.snapshot() as snapshot:
        select, arguments = matching("seats", player=player, table_id=table)
        seats = await snapshot.rows(select, *arguments)
        if state in ("sealed", "open"):
            # An unfinished round is the current one of its seat.
            return await _page(snapshot, where.among("rounds.id", [seat["round"] for seat in seats]), page)
        where.add("rounds.player = ?", player)
        if table:
            where.among("rounds.seat", [seat["seq"] for seat in seats])
        if state not in (None, "settled"):
            where.add(_UNDONE)
        return await _page(snapshot, where, page)


async def _page(reader: Reader, where: Where, page: Page) -> shapes.Rounds:
    select = f"{SELECT_ROUNDS} WHERE {_PLAYED}{where.sql}"
    rows, following = await newest_first(reader, select, *where.arguments, page=page, seq="rounds.seq")
    return {"rounds": [_view(row) for row in rows], "next": following}


def _view(row: Row) -> shapes.Round:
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
        signers: set[str] = set()
        sent: list[Signed[Rotation]] = []

        async def new_rotations() -> bytes:
            new = [signed for signed in await self.rotations(reader, signers) if signed not in sent]
            sent.extend(new)
            return json_lines(new)

        yield await new_rotations()
        async for proofs in self.proofs(reader):
            if not signers.issuperset(keys := signers_of(proofs)):
                signers.update(keys)
                yield await new_rotations()
            yield json_lines(proofs)
        async for reversals in self.reversals(reader):
            yield json_lines(reversals)
        yield json_lines(await self.account_statements(reader))
        # The key may have been rotated while we wrote.
        yield await new_rotations()

    async def rotations(self, reader: Reader, signers: Set[str]) -> list[Signed[Rotation]]:
        """A player who joined after a leak has pinned the new key alone, and needs none before it.

        Nor does an export from after a leak, unless a leaked key is among the `signers` of its proofs.
        """
        joined = await reader.value("SELECT time FROM players WHERE id = ?", self.player)
        changes = await key_changes(reader)
        needless = leaked_keys([change for change in changes if change.time < joined])
        leaked = leaked_keys([change for change in changes if change.time < self.start])
        if leaked.isdisjoint(signers):
            needless |= leaked
        rotations = (await published_keys(reader))["rotations"]
        return [signed for signed in rotations if signed["statement"]["key"] not in needless]

    async def proofs(self, reader: Reader) -> AsyncIterator[list[object]]:
        select = (
            f"{SELECT_ROUNDS} WHERE rounds.player = ? AND (rounds.ended, rounds.seq) > (?, ?) "
            f"AND rounds.ended < ? ORDER BY rounds.ended, rounds.seq LIMIT {_LINES_AT_ONCE}"
        )
        ended, seq = self.start, 0
        while rows := await reader.rows(select, self.player, ended, seq, self.end):
            ended, seq = rows[-1]["ended"], rows[-1]["seq"]
            rounds = (round_from_row(row) for row in rows if self.table in (None, row["table_id"]))
            yield [past.proof() for past in rounds if past.receipt]
            await asyncio.sleep(0)

    async def reversals(self, reader: Reader, made_from: int = 0) -> AsyncIterator[list[Json]]:
        select = (
            "SELECT reversals.seq, signed, table_id FROM reversals "
            "JOIN rounds ON rounds.id = reversals.round "
            "JOIN seats ON seats.seq = rounds.seat WHERE reversals.player = ? AND reversals.seq > ? "
            "AND rounds.ended >= ? AND rounds.ended < ? AND reversals.time >= ? "
            f"ORDER BY reversals.seq LIMIT {_LINES_AT_ONCE}"
        )
        seq = 0
        while rows := await reader.rows(select, self.player, seq, self.start, self.end, made_from):
            seq = rows[-1]["seq"]
            yield [orjson.loads(row["signed"]) for row in rows if self.table in (None, row["table_id"])]

    async def account_statements(self, reader: Reader) -> list[Json]:
        """All of them, except that an export from after a leak must verify under the new key alone."""
        select = "SELECT signed FROM account_statements WHERE player = ? ORDER BY seq"
        stored = [orjson.loads(row["signed"]) for row in await reader.rows(select, self.player)]
        leaked = leaked_keys(await key_changes(reader))
        return [
            signed
            for signed in stored
            if signed["statement"]["key"] not in leaked
            or parse_time(signed["statement"]["time"]) >= self.start
        ]


def signers_of(proofs: Iterable[object]) -> set[str]:
    """The keys of their commitments, which are the oldest that they need."""
    return {cast(Json, proof)["commitment"]["statement"]["key"] for proof in proofs}


def json_lines(documents: Iterable[object]) -> bytes:
    return b"".join(orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE) for document in documents)
