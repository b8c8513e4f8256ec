"""One player's folder at one house.

`journal.jsonl` holds only what the house has signed, and is never read back. `state.json` holds the little
that play needs, secrets included. A line goes in before the state that follows from it, so a crash can at
worst repeat a line, which the verifier counts once.
"""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

from cutcard.client import files
from cutcard.client.errors import JournalError
from cutcard_verify.protocol.encoding import Json, canonical

_STATE = "cutcard.client-state.v1"
_BLOCK_BYTES = 65536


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
    """When the bet was made and, once that is known, accepted: by our own clock, in Unix milliseconds."""


@dataclass(repr=False)
class Seat:
    commitment: Json
    wager: Wager | None = None
    shuffling: bool = False


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "journal.jsonl"
        self._lock = files.lock_folder(folder, wait_s=0)
        try:
            self._load()
        except BaseException:
            self._lock.release()
            raise

    def _load(self) -> None:
        path = self.folder / "state.json"
        blank: Json = {
            "epoch": None,
            "ledger": None,
            "stop": None,
            "rotations": None,
            "rules": {},
            "seats": {},
        }
        state = files.read_document(path, {"type": _STATE, **blank})
        self.epoch: str | None = state["epoch"]
        self.ledger: Json | None = state["ledger"]
        self.stop: Json | None = state["stop"]
        self.rotations: str | None = state["rotations"]
        """The digest of the rotations that the journal holds."""
        self.rules: dict[str, Json] = state["rules"]
        try:
            self.seats = {
                table: Seat(**seat | {"wager": seat["wager"] and Wager(**seat["wager"])})
                for table, seat in state["seats"].items()
            }
        except (TypeError, KeyError, AttributeError):
            raise JournalError(f"{path} is damaged. It has been left as it is.") from None
        self.append()

    def close(self) -> None:
        self._lock.release()

    def save(self) -> None:
        self._require_open()
        state = {name: getattr(self, name) for name in ("epoch", "ledger", "stop", "rotations", "rules")}
        seats = {table: asdict(seat) for table, seat in self.seats.items()}
        files.write_document(self.folder / "state.json", {"type": _STATE, **state, "seats": seats})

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
    size = end = file.seek(0, os.SEEK_END)
    while end:
        start = file.seek(max(0, end - _BLOCK_BYTES))
        end = start + file.read(end - start).rfind(b"\n") + 1
        if end > start:
            break
    if end < size:
        file.truncate(end)
