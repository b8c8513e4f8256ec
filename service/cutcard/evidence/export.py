"""Writes one player's evidence as JSON Lines, a page at a time, holding no connection or lock meanwhile.

The closing statement is read first and signed last. Entries stop at its head, and all else is read after it,
so whatever the player does during the download, the file holds all that the statement calls for.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from cutcard.base.errors import UnavailableError
from cutcard.cashier.withdrawals.withdrawal import find_withdrawal
from cutcard.dealer.history import Export, json_lines, signers_of
from cutcard.evidence.shapes import BalanceStatement, Covers
from cutcard.evidence.statements import balance_statement, payout_statement
from cutcard.house.house import House
from cutcard.house.key_changes import key_changes, leaked_keys
from cutcard.house.public_keys import Rotation
from cutcard.house.signer import Signed, sign
from cutcard.house.state import read_state
from cutcard.ledger.chain import entry_pages
from cutcard.liability_tree.inclusion import signed_inclusion
from cutcard_verify.protocol.encoding import digest, format_time, parse_time
from cutcard_verify.protocol.statements import EXPORT


@dataclass
class Evidence:
    house: House
    closing: BalanceStatement
    after: int = 0
    head: str | None = None
    since: int = 0
    """The earliest time among entry `after` and those that have been sent."""
    _signers: set[str] = field(default_factory=set)
    """Of the commitments in the proofs that have been sent."""
    _rotations: list[Signed[Rotation]] = field(default_factory=list)
    _withdrawals: list[str] = field(default_factory=list)
    _listed: list[str] = field(default_factory=list)

    @classmethod
    async def begin(cls, house: House, player: str, after: int, head: str | None) -> Self:
        """Goes on from entry `after` if its hash is `head`, and otherwise from the start."""
        closing = await balance_statement(house, player)
        select = "SELECT hash, time FROM ledger WHERE player = ? AND number = ?"
        known = await house.store.row(select, player, after)
        if known and known["hash"].hex() == head and after <= closing["number"]:
            return cls(house, closing, after, head, known["time"])
        return cls(house, closing)

    async def entries_only(self) -> AsyncIterator[bytes]:
        yield await self._new_rotations()
        async for page in self._entries():
            yield page
        yield await self._ending(None)

    async def whole(self) -> AsyncIterator[bytes]:
        store, closing = self.house.store, self.closing
        opening = {
            "type": EXPORT,
            "house": closing["house"],
            "player": closing["player"],
            "time": closing["time"],
        }
        self._listed.append(digest(opening))
        yield json_lines([opening]) + await self._new_rotations()
        async for page in self._entries():
            yield page
        rounds, proofs = Export(closing["player"], start=self.since), 0
        async for documents in rounds.proofs(store):
            proofs += len(documents)
            self._signers |= signers_of(documents)
            yield json_lines(documents)
        async for reversals in Export(closing["player"]).reversals(store, made_from=self.since):
            yield self._listing(reversals)
        yield self._listing(await rounds.account_statements(store))
        for withdrawal_id in dict.fromkeys(self._withdrawals):
            yield await self._payout(withdrawal_id)
        yield await self._inclusion()
        yield await self._ending({"after": self.after, "proofs": proofs, "lines": self._listed})

    async def _entries(self) -> AsyncIterator[bytes]:
        player, last = self.closing["player"], self.closing["number"]
        async for page in entry_pages(self.house.store, player, self.after, self.head, last):
            # Nodes' clocks differ, so a later entry may have an earlier time.
            self.since = min(self.since, parse_time(min(entry["time"] for entry in page)))
            self._withdrawals += [
                entry["subject"] for entry in page if entry["cause"].startswith("withdrawal")
            ]
            yield json_lines(page)
            await asyncio.sleep(0)

    async def _payout(self, withdrawal_id: str) -> bytes:
        withdrawal = await find_withdrawal(self.house.store, withdrawal_id)
        payout = payout_statement(withdrawal, self.closing, await self._signing_key(), self.house.clock())
        signed = await sign(self.house.keys, payout)
        return json_lines([signed, withdrawal.signed] if withdrawal.signed else [signed])

    async def _inclusion(self) -> bytes:
        """A root that a leaked key signed proves nothing by now, and would fail under the new key."""
        newest = await signed_inclusion(self.house, self.closing["player"])
        root = newest["root"]
        if root is None or root["statement"]["key"] in leaked_keys(await key_changes(self.house.store)):
            return b""
        return self._listing([root, newest["inclusion"]])

    async def _ending(self, covers: Covers | None) -> bytes:
        key = await self._signing_key()
        rotations = await self._new_rotations()
        closing = self.closing.copy()
        closing["key"], closing["covers"] = key, covers
        return rotations + json_lines([await sign(self.house.keys, closing)])

    async def _new_rotations(self) -> bytes:
        export = Export(self.closing["player"], start=self.since)
        needed = await export.rotations(self.house.store, self._signers)
        rotations = [signed for signed in needed if signed not in self._rotations]
        self._rotations += rotations
        return self._listing(rotations)

    async def _signing_key(self) -> str:
        """Refuses after a restore, since what has been read may then belong to another chain."""
        state = await read_state(self.house.store)
        if format_time(state.epoch) != self.closing["epoch"]:
            raise UnavailableError("The house was restored during the export.")
        return state.signing_key

    def _listing(self, documents: Sequence[Any]) -> bytes:
        """For signed lines that nothing but the closing statement would miss."""
        self._listed += [digest(signed["statement"]) for signed in documents]
        return json_lines(documents)
