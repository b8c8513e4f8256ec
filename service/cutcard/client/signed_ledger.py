"""Downloads the player's signed ledger from `GET /v1/evidence`. Nothing here checks a signature."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cutcard.client import files
from cutcard.client.errors import UnreachableError
from cutcard.client.transport import Transport
from cutcard_verify.checks.errors import CheckError, UnreadableError
from cutcard_verify.money.entries import rewind, spell_balances
from cutcard_verify.protocol.encoding import Json, canonical
from cutcard_verify.protocol.statements import BALANCES, ENTRY, EVIDENCE, RELAY

MOST_ENTRIES = 10_000
"""That a routine check follows."""

_PATH = "/v1/evidence"
_LONGEST_DOWNLOAD_S = 60
# Half of what `cutcard relay` reads.
_LARGEST_ENCLOSURE_BYTES = 32 * 2**20


class Stretch(NamedTuple):
    """A Signed balance statement, and the latest entries that lead to it."""

    closing: Json
    entries: list[Json]

    def after(self, number: int) -> list[Json]:
        return [entry for entry in self.entries if entry["number"] > number]

    def position_at(self, number: int) -> Json | None:
        """The head and the balances after that entry, if the stretch reaches it."""
        try:
            position = rewind(self.closing["statement"], self.after(number))
        except (CheckError, UnreadableError) as error:
            raise UnreachableError(f"Its entries do not lead to its statement: {error}.") from None
        if position.number != number:
            return None
        return {"head": position.head, "balances": spell_balances(position.balances)}


def fetch_stretch(transport: Transport, start: Json) -> Stretch:
    """The entries after `start`, which is a bare statement or inclusion."""

    def read(lines: Iterator[Json]) -> Stretch:
        entries = []
        for line in _in_time(_whole(lines)):
            # A house whose chain lacks `start` sends all of it.
            if line.get("type") == ENTRY and line["number"] > start["number"]:
                entries.append(line)
            if len(entries) > 2 * MOST_ENTRIES:
                raise UnreachableError("It sent far more entries than it had signed for.")
        return Stretch(line, entries)

    return transport.read_lines(_PATH, read, only="entries", **_going_on_from(start))


def fetch_evidence(transport: Transport, start: Json | None) -> list[Json] | None:
    """All that the verifier needs from `start` on, or None if that is too long to go into a stop's file."""

    def read(lines: Iterator[Json]) -> list[Json] | None:
        kept, size = [], 0
        for line in _in_time(_whole(lines)):
            size += len(canonical(line))
            if size > _LARGEST_ENCLOSURE_BYTES:
                return None
            if line.get("type") not in (EVIDENCE, RELAY):  # Such lines are the player's own words.
                kept.append(line)
        return kept

    return transport.read_lines(_PATH, read, **_going_on_from(start))


def save_evidence(transport: Transport, path: Path) -> int:
    """Counts the entries. The file takes its place only once it is whole."""

    def save(lines: Iterator[Json]) -> int:
        entries = 0
        with files.replacing(path) as draft:
            for line in _whole(lines):
                draft.write(canonical(line) + b"\n")
                entries += line.get("type") == ENTRY
        return entries

    return transport.read_lines(_PATH, save)


def _going_on_from(start: Json | None) -> Json:
    return {"after": start["number"], "head": start["head"]} if start and start["number"] else {}


def _whole(lines: Iterator[Json]) -> Iterator[Json]:
    line: Json = {}
    for line in lines:
        yield line
    if line.get("statement", {}).get("type") != BALANCES:
        raise UnreachableError("The house's evidence ends before its closing statement.")


def _in_time(lines: Iterator[Json]) -> Iterator[Json]:
    deadline = time.monotonic() + _LONGEST_DOWNLOAD_S
    for line in lines:
        if time.monotonic() > deadline:
            raise UnreachableError(f"The house's evidence took over {_LONGEST_DOWNLOAD_S} seconds.")
        yield line
