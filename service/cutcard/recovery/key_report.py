"""Which keys the house has had, what still needs each, and whether this node has its file."""

from collections import defaultdict
from typing import Annotated, Literal

from cutcard.base.fields import TypedDict, about
from cutcard.house.house import House
from cutcard.house.key_changes import KeyKind, key_changes, leaked_keys
from cutcard.house.keyring import Keyring
from cutcard.house.state import read_state
from cutcard.recovery.house_keys.events import HouseKeyData
from cutcard.recovery.rotation import active_key
from cutcard.store.base import Reader

KeyState = Literal["active", "retired", "leaked"]
_MOST_LISTED = 1000
_TABLES_THAT_NAME_A_KEY = {
    "sqlite": "SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns "
    "WHERE tables.type = 'table' AND columns.name = 'deck_key'",
    "postgresql": "SELECT CAST(table_name AS TEXT) FROM information_schema.columns "
    "WHERE table_schema = current_schema() AND column_name = 'deck_key'",
}


class PreparedHouseKey(HouseKeyData):
    file: Annotated[str, about("Its name in the keys folder.")]


class HouseKey(PreparedHouseKey):
    state: KeyState
    present: Annotated[bool, about("Whether the node that answers has the file.")]
    used_by: Annotated[dict[str, int], about("Rows encrypted with it, by table.", examples=[{"seats": 3}])]
    needed: Annotated[bool, about("False once the live store can do without the file.")]


class HouseKeys(TypedDict):
    keys: list[HouseKey]
    unused_files: Annotated[list[str], about("Key files on this node that have never been active.")]
    sweeping: Annotated[bool, about("Whether seats are still being moved off earlier keys.")]
    exposed_rounds: Annotated[list[str], about("Up to 1,000 unfinished rounds whose deck key leaked.")]


def describe_key(keys: Keyring, kind: KeyKind, key: str) -> PreparedHouseKey:
    path = keys.signing_key_path(key) if kind is KeyKind.SIGNING else keys.deck_key_path(key)
    return {"kind": kind, "key": key, "file": path.name}


async def key_report(house: House) -> HouseKeys:
    async with house.store.snapshot() as snapshot:
        state, changes = await read_state(snapshot), await key_changes(snapshot)
        uses = await deck_key_uses(snapshot, house.store.dialect)
        leaked = leaked_keys(changes)
        exposed = await _exposed_rounds(snapshot, leaked & uses.keys())
        is_sweeping = await snapshot.row("SELECT 1 FROM key_sweep") is not None
    states: dict[tuple[KeyKind, str], KeyState] = {
        (change.kind, change.previous): "leaked" if change.previous in leaked else "retired"
        for change in changes
    }
    states |= {(kind, active_key(state, kind)): "active" for kind in KeyKind}
    files = {path.name for name in ("signing-*.pem", "deck-*.key") for path in house.keys.folder.glob(name)}
    keys: list[HouseKey] = [
        {
            **(described := describe_key(house.keys, kind, key)),
            "state": key_state,
            "present": described["file"] in files,
            "used_by": uses.get(key, {}),
            "needed": key_state == "active" or key in uses,
        }
        for (kind, key), key_state in states.items()
    ]
    unused = sorted(files - {key["file"] for key in keys})
    return {"keys": keys, "unused_files": unused, "sweeping": is_sweeping, "exposed_rounds": exposed}


async def deck_key_uses(reader: Reader, dialect: str) -> dict[str, dict[str, int]]:
    """How many rows of each table are encrypted with each key. Seats of an ended epoch are never opened."""
    uses: dict[str, dict[str, int]] = defaultdict(dict)
    for table in sorted({row[0] for row in await reader.rows(_TABLES_THAT_NAME_A_KEY[dialect])} - {"house"}):
        current = "AND epoch = (SELECT epoch FROM house)" if table == "seats" else ""
        for key, count in await reader.rows(
            f'SELECT deck_key, COUNT(*) FROM "{table}" WHERE deck_key IS NOT NULL {current} GROUP BY deck_key'
        ):
            uses[key][table] = count
    return dict(uses)


async def _exposed_rounds(reader: Reader, leaked_deck_keys: set[str]) -> list[str]:
    select = (
        "SELECT rounds.id FROM rounds JOIN seats ON seats.seq = rounds.seat "
        "WHERE deadline IS NOT NULL AND deck_key = ? ORDER BY deadline LIMIT ?"
    )
    rows = [row for key in sorted(leaked_deck_keys) for row in await reader.rows(select, key, _MOST_LISTED)]
    return [row["id"] for row in rows[:_MOST_LISTED]]
