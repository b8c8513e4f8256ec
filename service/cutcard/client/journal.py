"""One player's folder at one house.

`journal.jsonl` holds only what the house has signed, and is never read back. `state.json` holds the little
that play needs, secrets included. A line goes in before the state that follows from it, so a crash can at
worst repeat a line, which the verifier counts once.
"""

import mmap
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import BinaryIO

from filelock import BaseFileLock

from cutcard.client import files
from cutcard.client.errors import JournalError
from cutcard_verify.protocol.encoding import Json, canonical


@dataclass(repr=False)
class Wager:
    """A bet from just before it is sent until its proof has passed. Each step is saved before it is taken."""

    currency: str
    bets: dict[str, str]
    sealed: bool
    seed: str | None
    """None for a round that was begun elsewhere."""
    ledger: Json
    """Where the ledger stood before the bet."""
    round: str | None = None
    acceptance: Json | None = None
    seed_sent: bool = False
    shown: list[str] | None = None
    decision: str | None = None
    raised: str | None = None
    since: int | None = None
    """When the bet was accepted, or until then when it was made. By our clock, in Unix milliseconds."""


@dataclass(repr=False)
class Seat:
    commitment: Json
    wager: Wager | None = None
    shuffling: bool = False


@dataclass(repr=False)
class _State:
    """The members of `state.json`."""

    type: str = "cutcard.client-state.v1"
    epoch: str | None = None
    ledger: Json | None = None
    stop: Json | None = None
    rotations: str | None = None
    """The digest of the rotations that the journal holds."""
    rules: dict[str, Json] = field(default_factory=dict)
    seats: dict[str, Seat] = field(default_factory=dict)


class Journal(_State):
    def __init__(self, folder: Path, lock: BaseFileLock) -> None:
        self.folder = folder
        self.path = folder / "journal.jsonl"
        self._lock = lock
        state = files.read_document(folder / "state.json", asdict(_State()))
        try:
            for table, seat in state["seats"].items():
                state["seats"][table] = Seat(**seat | {"wager": seat["wager"] and Wager(**seat["wager"])})
            super().__init__(**state)
        except (TypeError, KeyError, AttributeError):
            raise JournalError(f"{folder / 'state.json'} is damaged. It has been left as it is.") from None
        self.append()

    def save(self) -> None:
        self._require_open()
        files.write_document(self.folder / "state.json", asdict(self))

    def append(self, *documents: Json) -> None:
        self._require_open()
        with files.using(self.path), open(self.path, "a+b", opener=_private) as file:
            _drop_torn_line(file)
            file.writelines(canonical(document) + b"\n" for document in documents)
            file.flush()
            os.fsync(file.fileno())

    def _require_open(self) -> None:
        if not self._lock.is_locked:
            raise JournalError("This client has been closed.")


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _drop_torn_line(file: BinaryIO) -> None:
    """No state follows from a line that was cut short, so the step that wrote it will be taken again."""
    if size := file.seek(0, os.SEEK_END):
        with mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ) as content:
            end = content.rfind(b"\n") + 1
        if end < size:
            file.truncate(end)
