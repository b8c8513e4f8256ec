"""Makes a large SQLite store by copying the rows of a small one, under other ids and on other days.

The result has a large store's sizes and indexes, and is good for timing alone: its hashes and signatures are
not those of its rows, so no audit would pass it. The first player stays one, with every copy's history.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from cutcard.base.clock import DAY_MS

_DAYS_SPREAD = 20
# Each table to copy, with the column that puts its rows in order of time.
_TABLES = {
    "players": "time",
    "api_keys": "time",
    "reference_spellings": None,
    "balances": None,
    "seats": None,
    "commitments": "time",
    "rounds": "started",
    "ledger": "time",
    "events": "time",
    "deposit_addresses": None,
    "payments": "time",
    "deposits": "time",
    "withdrawals": "time",
    "commissions": None,
    "period_totals": None,
    "daily_totals": None,
}
_IDS = {"id", "player", "referrer", "subject", "round", "deposit"}
_TIMES = {"time", "started", "ended", "updated", "approved", "observed", "reached"}
_TEXTS = {"name", "reference", "referral_code", "key", "spelling", "address", "transaction_id"}


def multiply(path: Path, copies: int) -> None:
    """Leaves `house_totals` empty, and the books uncounted.

    Events only give the feed its size: their `data` and `source` stay the sample's, and no page reads those.
    """
    with closing(sqlite3.connect(path, isolation_level=None)) as store:
        store.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000"
        )
        store.execute("CREATE TEMP TABLE copies (copy INTEGER, tag TEXT, tag_bytes BLOB, shift INTEGER)")
        store.executemany("INSERT INTO copies VALUES (?, ?, ?, ?)", map(_copy, range(copies)))
        ((heavy,),) = store.execute("SELECT id FROM players ORDER BY seq LIMIT 1")
        for table in _TABLES:
            _multiply_table(store, table, {"heavy": heavy, "copies": copies})
        store.executescript(
            """
            UPDATE counting SET position = (SELECT MAX(seq) FROM events);
            UPDATE watched_feed SET position = (SELECT MAX(seq) FROM events);
            DELETE FROM house_totals;
            PRAGMA journal_mode = WAL;
            """
        )


def _copy(number: int) -> tuple[int, str, bytes, int]:
    # An odd factor scatters the tags, as real ids are scattered, and repeats none.
    tag = (number * 40503 % 2**16).to_bytes(2)
    return number, tag.hex(), tag, number % _DAYS_SPREAD * DAY_MS + number * 17_000


def _multiply_table(store: sqlite3.Connection, table: str, arguments: dict[str, object]) -> None:
    # Indexes are quicker to build afterwards, and the triggers would refuse the deletion.
    extras = store.execute(
        "SELECT type, name, sql FROM sqlite_master WHERE tbl_name = ? AND type <> 'table' AND sql NOT NULL",
        [table],
    ).fetchall()
    for kind, name, _ in extras:
        store.execute(f"DROP {kind} {name}")
    store.executescript(f"CREATE TEMP TABLE sample AS SELECT * FROM {table}; DELETE FROM {table}")
    columns = [column for (column,) in store.execute("SELECT name FROM pragma_table_info(?)", [table])]
    values = ", ".join(_copied(table, column) for column in columns)
    order = f"{_TABLES[table]} - shift, sample.rowid" if _TABLES[table] else "sample.rowid"
    store.execute(
        f"INSERT OR IGNORE INTO {table} SELECT {values} FROM sample, copies ORDER BY {order}", arguments
    )
    if table == "events":
        store.execute("UPDATE events SET position = seq")
    for _, _, sql in extras:
        store.execute(sql)
    store.execute("DROP TABLE sample")


def _copied(table: str, column: str) -> str:
    """The SQL for a column's value in one copy."""
    if column in _IDS:
        tagged = f"substr({column}, 1, 4) || tag || substr({column}, 5, length({column}) - 8)"
        return f"IIF({column} = :heavy, {column}, {tagged})"
    if column in _TIMES:
        return f"{column} - shift"
    if column in _TEXTS:
        return f"{column} || tag"
    special = {
        "seq": "NULL",
        "seat": "seat * :copies + copy",
        "day": f"date(day, -(copy % {_DAYS_SPREAD}) || ' days')",
        "hash": "CAST(tag_bytes || substr(hash, 3) AS BLOB)",
        # A round's id is the start of its deck's hash.
        "deck_hash": "CAST(tag_bytes || substr(deck_hash, 1, 30) AS BLOB)",
        "seats.seq": "seq * :copies + copy",
        "seats.epoch": "epoch - copy - 1",
        "ledger.number": "IIF(player = :heavy, number * :copies + copy, number)",
    }
    return special.get(f"{table}.{column}", special.get(column, column))
