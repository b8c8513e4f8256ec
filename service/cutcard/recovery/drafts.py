"""The private SQLite files in which a backup or a restored store is made, before it is put in place."""

import sqlite3
from contextlib import closing
from pathlib import Path


def copy_sqlite(source: Path, draft: Path) -> None:
    """In one step, and so from one read transaction, which holds up no writer."""
    with (
        closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as reading,
        closing(sqlite3.connect(draft)) as writing,
    ):
        reading.backup(writing)


def fold_log_in(draft: Path) -> None:
    """Leaves WAL mode, so that the one file is all of it, and opens on a read-only disk.

    Closing a store folds its log in too, but says nothing when a full disk stops it half way.
    """
    with closing(sqlite3.connect(draft)) as connection:
        # The statement commits, and so can fail, only after its one row has been read.
        connection.execute("PRAGMA journal_mode = DELETE").fetchall()
