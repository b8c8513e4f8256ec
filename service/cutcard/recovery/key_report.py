"""Which keys the house has had, what still needs each, and whether this node has its file."""

from collections import defaultdict

from cutcard.house.house import House
from cutcard.house.key_changes import KeyKind, key_changes, leaked_keys
from cutcard.house.keyring import Keyring
from cutcard.house.state import read_state
from cutcard.recovery.rotation import active_key
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import Json

_MOST_LISTED = 1000
_TABLES_THAT_NAME_A_KEY = {
    "sqlite": "SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns "
    "WHERE tables.type = 'table' AND columns.name = 'deck_key'",
    "postgresql": "SELECT CAST(table_name AS TEXT) FROM information_schema.columns "
    "WHERE table_schema = current_schema() AND column_name = 'deck_key'",
}


def key_file(keys: Keyring, kind: KeyKind, key: str) -> str:
    return (keys.signing_key_path(key) if kind is KeyKind.SIGNING else keys.deck_key_path(key)).name


async def key_report(house: House) -> Json:
    async with house.store.snapshot() as snapshot:
        state, changes = await read_state(snapshot), await key_changes(snapshot)
        uses = await deck_key_uses(snapshot, house.store.dialect)
        leaked = leaked_keys(changes)
        exposed = await _exposed_rounds(snapshot, leaked & uses.keys())
        is_sweeping = await snapshot.row("SELECT 1 FROM key_sweep") is not None
    states = {(change.kind, change.previous): "retired" for change in changes}
    states |= {(kind, key): "leaked" for kind, key in states if key in leaked}
    states |= {(kind, active_key(state, kind)): "active" for kind in KeyKind}
    keys = [
        {
            "kind": kind.value,
            "key": key,
            "state": standing,
            "file": (file := key_file(house.keys, kind, key)),
            "present": (house.keys.folder / file).exists(),
            "used_by": uses.get(key, {}),
            "needed": standing == "active" or key in uses,
        }
        for (kind, key), standing in states.items()
    ]
    known = {key["file"] for key in keys}
    files = (path.name for name in ("signing-*.pem", "deck-*.key") for path in house.keys.folder.glob(name))
    prepared = sorted(set(files) - known)
    return {"keys": keys, "unused_files": prepared, "sweeping": is_sweeping, "exposed_rounds": exposed}


async def deck_key_uses(reader: Reader, dialect: str) -> dict[str, dict[str, int]]:
    """How many rows of each table are encrypted with each key. Seats of an ended epoch are never opened."""
    uses: dict[str, dict[str, int]] = defaultdict(dict)
    for table in sorted({row[0] for row in await reader.rows(_TABLES_THAT_NAME_A_KEY[dialect])} - {"house"}):
        current = "AND epoch = (SELECT epoch FROM house)" if table == "seats" else ""
        for row in await reader.rows(
            f'SELECT deck_key, COUNT(*) FROM "{table}" WHERE deck_key IS NOT NULL {current} GROUP BY deck_key'
        ):
            uses[row[0]][table] = row[1]
    return dict(uses)


async def _exposed_rounds(reader: Reader, leaked_deck_keys: set[str]) -> list[str]:
    exposed = []
    for key in sorted(leaked_deck_keys):
        rows = await reader.rows(
            "SELECT rounds.id FROM rounds JOIN seats ON seats.seq = rounds.seat "
            "WHERE deadline IS NOT NULL AND deck_key = ? ORDER BY deadline LIMIT ?",
            *(key, _MOST_LISTED),
        )
        exposed += [row["id"] for row in rows]
    return exposed[:_MOST_LISTED]
