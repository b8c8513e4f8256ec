"""The history of the house's keys, in the store and in the keys folder.

A backup knows nothing of later rotations, and a player who has followed one will not go back. So each
change is copied to the keys folder once it is durable, where a restore finds it. It holds no secret.
"""

from contextlib import suppress
from enum import StrEnum
from typing import Literal

import orjson
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cutcard.base.errors import SetupError
from cutcard.base.logs import log
from cutcard.house.files import new_file
from cutcard.house.keyring import PUBLIC_KEY_FILE, Keyring, write_once
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import Json


class KeyKind(StrEnum):
    SIGNING = "signing"
    DECK = "deck"


class KeyChange(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    type: Literal["cutcard.key-change.v1"] = "cutcard.key-change.v1"
    house: str
    kind: KeyKind
    previous: str
    successor: str = Field(pattern="^([0-9a-f]{16}|[0-9a-f]{64})$")
    leaked: bool
    time: int
    pem: str | None = None
    rotation: Json | None = None


async def key_changes(reader: Reader) -> list[KeyChange]:
    rows = await reader.rows(
        "SELECT house.id AS house, kind, previous, successor, leaked, key_changes.time, pem, rotation "
        "FROM key_changes JOIN house ON house.only_row = 1 "
        "LEFT JOIN signing_keys ON fingerprint = successor ORDER BY key_changes.seq"
    )
    names = ("house", "kind", "previous", "successor", "leaked", "time", "pem")
    return [
        KeyChange(**{name: row[name] for name in names}, rotation=orjson.loads(row["rotation"] or "null"))
        for row in rows
    ]


def leaked_keys(changes: list[KeyChange]) -> set[str]:
    """Keys lie in one folder, and a deck outlives its key, so a leak taints all earlier keys of its kind."""
    return {
        earlier.previous
        for index, leak in enumerate(changes)
        if leak.leaked
        for earlier in changes[: index + 1]
        if earlier.kind is leak.kind
    }


async def copy_key_history(reader: Reader, keys: Keyring) -> None:
    """Brings the folder up to date. One that is mounted read-only is no reason to stop serving."""
    changes = await key_changes(reader)
    to_pin = await reader.value(
        "SELECT pem FROM signing_keys WHERE rotation IS NULL ORDER BY seq DESC LIMIT 1"
    )
    try:
        for change in changes:
            write_once(keys.folder / f"change-{change.successor[:16]}.json", change.model_dump_json() + "\n")
        with suppress(FileNotFoundError):
            if (keys.folder / PUBLIC_KEY_FILE).read_bytes() == to_pin.encode():
                return
        with new_file(keys.folder / PUBLIC_KEY_FILE, replace=True) as draft:
            draft.write_text(to_pin)
    except (SetupError, OSError) as error:
        warn_of_stale_folder(str(error))


def warn_of_stale_folder(reason: str) -> None:
    advice = (
        f"{PUBLIC_KEY_FILE} and change-*.json may be out of date. Start a node that can write to the keys "
        "folder before you publish the key, back the folder up, or restore again."
    )
    log.warning("keys.history_not_copied", reason=reason, advice=advice)


def changes_in_folder(keys: Keyring, house_id: str) -> list[KeyChange]:
    changes = []
    for path in keys.folder.glob("change-*.json"):
        try:
            changes.append(KeyChange.model_validate_json(path.read_text("utf-8-sig", errors="replace")))
        except (OSError, ValidationError):
            raise SetupError(f"{path} cannot be read, or is damaged. Copy it from another node.") from None
    return sorted((change for change in changes if change.house == house_id), key=lambda change: change.time)
