"""The pages of ticket lists, kept in a temporary SQLite database that spills to disk as it grows."""

import json
import sqlite3

from cutcard_verify.draws.tickets import Entries


class Pages:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE pages (digest PRIMARY KEY, entries)")

    def close(self) -> None:
        self._database.close()

    def __setitem__(self, digest: str, entries: Entries) -> None:
        self._database.execute("INSERT INTO pages VALUES (?, ?)", (digest, json.dumps(entries)))

    def __getitem__(self, digest: str) -> Entries:
        (packed,) = self._database.execute("SELECT entries FROM pages WHERE digest = ?", (digest,)).fetchone()
        entries: Entries = json.loads(packed)
        return entries
