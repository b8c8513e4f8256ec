"""Moves a SQLite store to PostgreSQL, so that at no moment can both serve.

1. The target is claimed: it gets the house's row, retired, with a token.
2. The source is sealed with that token, and takes no more transactions.
3. Every table is copied, in one transaction.
4. The copy is checked.
5. The source records that the move is final, and only then is the target opened.

Each step may be repeated. Until step 5 the source may be sealed for another target instead, since a
target opens only with the token that the source holds.
"""

import re
import secrets
import sqlite3
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cutcard.base.errors import SetupError
from cutcard.store.base import Store
from cutcard.store.migrate import require_current_schema
from cutcard.store.postgres import PostgresStore
from cutcard.store.postgres_copy import claim, copy_tables, put_in_service
from cutcard.store.sqlite import DURABILITY_PRAGMAS, MOVED_MARK, SqliteStore

Check = Callable[[Store], Awaitable[None]]

_MOVED = (
    "This store has moved to PostgreSQL, and never serves again. "
    "Set CUTCARD_DATABASE_URL, and run `cutcard move` again if it did not finish."
)
_UNFINISHED = "A move into this database has not finished. Run `cutcard move` again. (Move {token}.)"
_TOKEN = re.compile(r"\(Move ([0-9a-f]{32})\.\)$")
_WAIT_FOR_NODE_S = 60


async def move(source: SqliteStore, target: PostgresStore, check: Check, say: Callable[[str], None]) -> None:
    """`check` raises where a store is not whole."""
    await require_current_schema(source)
    house = await source.row("SELECT id, retired FROM house")
    if house is None:
        raise SetupError("The SQLite store holds no house, so there is nothing to move.")
    seal = await source.row("SELECT * FROM move") if await source.has_table(source, "move") else None
    if seal is None:
        if house["retired"]:
            raise SetupError(house["retired"])
        say("Auditing the SQLite store, which may go on serving meanwhile.")
        await check(source)
    if seal and seal["is_final"]:
        token = await _token_of_final_move(target, house["id"], seal["token"])
    else:
        token = await _claim(target, house["id"])
        _seal(source.path, token)
        say("The SQLite store has stopped serving. Copying.")
        await copy_tables(source.path, target, _UNFINISHED.format(token=token))
        say("Auditing the copy.")
        await check(target)
        _make_final(source.path, token)
    await put_in_service(target, _UNFINISHED.format(token=token))


async def _token_of_final_move(target: Store, house_id: str, token: str) -> str:
    has_house = await target.has_table(target, "house")
    found = await target.row("SELECT retired FROM house WHERE id = ?", house_id) if has_house else None
    if found is None or found["retired"] not in (None, _UNFINISHED.format(token=token)):
        raise SetupError("This store has already moved to another database, and cannot move twice.")
    return token


async def _claim(target: Store, house_id: str) -> str:
    found = await claim(target, house_id, _UNFINISHED.format(token=secrets.token_hex(16)))
    token = _TOKEN.search(found["retired"] or "")
    if token is None or found["id"] != house_id:
        raise SetupError("The database already holds a house. A move needs an empty database.")
    return token[1]


@contextmanager
def _writing(path: Path) -> Iterator[sqlite3.Connection]:
    """Beside the store's own connection, which refuses a sealed file."""
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_FOR_NODE_S, isolation_level=None)) as connection:
            for pragma in DURABILITY_PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")
    except sqlite3.Error as error:
        raise SetupError(f"Cannot write to {path}: {error}. Run `cutcard move` again.") from None


def _seal(path: Path, token: str) -> None:
    with _writing(path) as connection:
        connection.execute("CREATE TABLE IF NOT EXISTS move (token TEXT NOT NULL, is_final INTEGER NOT NULL)")
        if connection.execute("SELECT 1 FROM move WHERE is_final").fetchone():
            raise _overtaken()
        connection.execute("DELETE FROM move")
        connection.execute("INSERT INTO move (token, is_final) VALUES (?, 0)", [token])
        connection.execute("UPDATE house SET retired = ?", [_MOVED])
        connection.execute(f"PRAGMA user_version = {MOVED_MARK}")


def _make_final(path: Path, token: str) -> None:
    with _writing(path) as connection:
        if not connection.execute("UPDATE move SET is_final = 1 WHERE token = ?", [token]).rowcount:
            raise _overtaken()


def _overtaken() -> SetupError:
    return SetupError("Another `cutcard move` has taken this store meanwhile. This one has stopped.")
