"""One player's folder at one house.

`journal.jsonl` holds only signed statements, and is never read back. `state.json` holds the little that
play needs, secrets included. A line goes in before the state that follows from it, so a crash can at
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
from cutcard_verify.protocol.encoding import Json, canonical, digest, hash_text


@dataclass(repr=False)
class Wager:
    """A bet from just before it is sent until its proof has passed. Each step is saved before it is taken."""

    currency: str
    bets: dict[str, str]
    sealed: bool
    seed: str | None
    """None where only another device knows it."""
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
    bet: Json | None = None
    """The PlayerSigned bet of a signed round."""
    begun_elsewhere: bool = False
    confirmed: bool = False
    """The player has said that the acceptance's date is right."""

    @property
    def reserved(self) -> str | None:
        return self.bet["statement"]["reserved"] if self.bet else None

    def seen(self) -> Json:
        """As the trust rules take it."""
        seed_hash = self.seed and hash_text(self.seed)
        return vars(self) | {
            "seed_hash": self.bet["statement"]["client_seed_hash"] if self.bet else seed_hash,
            "bet_digest": self.bet and digest(self.bet),
            "reserved": self.reserved,
            "acceptance": self.acceptance and self.acceptance["statement"],
        }


@dataclass(repr=False)
class Seat:
    commitment: Json
    wager: Wager | None = None
    shuffling: bool = False
    refused: list[str] = field(default_factory=list)
    """The nonces of the latest signed bets on this deck that the house refused."""


@dataclass(repr=False)
class _State:
    """The members of `state.json`."""

    type: str = "cutcard.client-state.v1"
    epoch: str | None = None
    ledger: Json | None = None
    stop: Json | None = None
    rotations: list[Json] = field(default_factory=list)
    """Those that the journal holds."""
    rules: dict[str, Json] = field(default_factory=dict)
    seats: dict[str, Seat] = field(default_factory=dict)
    account: Json | None = None
    """The first Signed statement of the player's present keys in this epoch, which covers the most decks."""
    decisions: list[Json] = field(default_factory=list)
    """Each signed decision, until its round's proof has passed. They outlast a seat that is dropped."""


_ADDED_SINCE_FIRST_RELEASE = ("account", "decisions")


class Journal(_State):
    def __init__(self, folder: Path, lock: BaseFileLock) -> None:
        self.folder = folder
        self.path = folder / "journal.jsonl"
        self._lock = lock
        state = files.read_document(folder / "state.json", asdict(_State()), _ADDED_SINCE_FIRST_RELEASE)
        try:
            for table, seat in state["seats"].items():
                state["seats"][table] = Seat(**seat | {"wager": seat["wager"] and Wager(**seat["wager"])})
            super().__init__(**state)
        except (TypeError, KeyError, AttributeError):
            raise JournalError(f"{folder / 'state.json'} is damaged. It has been left as it is.") from None
        if not isinstance(self.rotations, list):
            self.rotations = []  # The first release kept only their digest.
        self.append()

    def signed_decision(self, wager: Wager) -> Json | None:
        """The decision that we have signed for this round and these cards, if any."""
        if not (wager.acceptance and wager.shown):
            return None
        wanted = {"acceptance": digest(wager.acceptance["statement"]), "dealt": " ".join(wager.shown)}
        return next((each for each in self.decisions if wanted.items() <= each["statement"].items()), None)

    def forget_decisions(self, record: Json) -> None:
        """Of the round whose proof has passed."""
        ended = record["acceptance"]
        self.decisions = [each for each in self.decisions if each["statement"]["acceptance"] != ended]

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
