"""A bounded set of connections to one server, lent in the order in which they are asked for.

asyncpg's own pool lets a newcomer take a connection ahead of those who wait. Under steady load some
requests then wait out their time and get a 503, while the database has room to spare.
"""

import asyncio
from contextlib import suppress
from typing import TypeAlias

import asyncpg

from cutcard.base.errors import UnavailableError
from cutcard.base.logs import log
from cutcard.store.postgres_url import read_url

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"
LONG_STATEMENT_S = 3600.0
STATEMENT_S = 5.0
_WAIT_S = 2.0
# Set once connected, since PgBouncer refuses them as startup parameters.
_SESSION = """
    SET jit = off;
    -- A node that freezes while it holds a lock must not hold up the others for long.
    SET idle_in_transaction_session_timeout = '10s';
    -- Or a statement that we gave up would run on, and the pool's bound would not hold at the server.
    SET lock_timeout = '4s';
    SET client_connection_check_interval = '1s';
    -- Every other value syncs, and may also wait for a standby, which is the operator's choice.
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
"""


class FairPool:
    def __init__(self, url: str, size: int) -> None:
        self._hosts, self._connect_s = read_url(url)
        self._server_started: object = None
        self._free = asyncio.Semaphore(size)
        self._open: set[Connection] = set()
        self._idle: list[Connection] = []
        self._commits: dict[Connection, asyncio.Task[str]] = {}

    async def borrow(self) -> Connection:
        async with asyncio.timeout(_WAIT_S):
            await self._free.acquire()
        try:
            while self._idle:
                if not (connection := self._idle.pop()).is_closed():
                    return connection
            return await self.connect()
        except BaseException:
            self._free.release()
            raise

    async def commit(self, connection: Connection) -> None:
        """A commit that waits for a standby is never cancelled: that would show its writes to others."""
        commit = asyncio.create_task(connection.execute("COMMIT", timeout=LONG_STATEMENT_S))
        self._commits[connection] = commit
        async with asyncio.timeout(STATEMENT_S):
            status = await asyncio.shield(commit)
        # After a failed statement that the caller caught, PostgreSQL answers COMMIT with ROLLBACK.
        if status != "COMMIT" or connection.is_closed():
            raise UnavailableError

    def give_back(self, connection: Connection, is_sound: bool) -> None:
        """Closing a connection in an unknown state ends its transaction and frees its locks."""
        commit = self._commits.pop(connection, None)
        if commit and not commit.done():
            # The server would go on waiting even if we hung up, so the connection keeps its place.
            commit.add_done_callback(lambda _: self._after_commit(commit, connection))
            return
        self._free.release()
        if is_sound and not connection.is_closed() and not connection.is_in_transaction():
            self._idle.append(connection)
        else:
            connection.terminate()

    def _after_commit(self, commit: asyncio.Task[str], connection: Connection) -> None:
        self.give_back(connection, is_sound=not commit.cancelled() and commit.exception() is None)

    def _on_notice(self, _connection: object, notice: asyncpg.PostgresLogMessage) -> None:
        """Where somebody cancels a wait for a standby, the commit succeeds, with only this warning."""
        if notice.as_dict().get("server_source_filename") == "syncrep.c":
            self.close_all()

    def close_all(self) -> None:
        while self._open:
            self._open.pop().terminate()

    async def connect(self) -> Connection:
        """Each host has its own time-out, and the one that answered last is asked first."""
        errors = []
        for host in list(self._hosts):
            try:
                async with asyncio.timeout(self._connect_s):
                    connection = await self._connect_to(host)
            except (OSError, asyncpg.PostgresError, asyncpg.InternalClientError) as error:
                errors.append(error)
            else:
                self._hosts.sort(key=lambda other: other != host)
                return connection
        # A host that is merely a standby does not explain why the primary is out of reach.
        raise min(errors, key=lambda error: isinstance(error, asyncpg.TargetServerAttributeNotMatched))

    async def _connect_to(self, url: str) -> Connection:
        connection = await asyncpg.connect(
            url, command_timeout=STATEMENT_S, statement_cache_size=512, max_cached_statement_lifetime=0
        )
        try:
            await connection.execute(_SESSION)
            started = await connection.fetchval("SELECT pg_postmaster_start_time()")
        except BaseException:
            connection.terminate()
            raise
        connection.add_log_listener(self._on_notice)
        if started != self._server_started:
            # After a failover the other connections lead nowhere, and nothing has closed them.
            self.close_all()
            self._server_started = started
        self._open = {other for other in self._open if not other.is_closed()} | {connection}
        return connection


class HangWatch:
    """Tells a database that has stopped answering from one slow statement.

    A dead server refuses at once, but a hung one makes each request wait out its time. So a time-out starts
    a look through a new connection, and for as long as that times out too, requests are refused unasked.
    """

    def __init__(self, pool: FairPool) -> None:
        self.is_hung = False
        self._pool = pool
        self._looking: asyncio.Task[None] | None = None

    def note_time_out(self) -> None:
        if self._looking is None or self._looking.done():
            self._looking = asyncio.create_task(self._look())

    def stop(self) -> None:
        if self._looking:
            self._looking.cancel()

    async def _look(self) -> None:
        while await self._times_out():
            if not self.is_hung:
                log.error("store.hung")
                self._pool.close_all()
            self.is_hung = True
        self.is_hung = False

    async def _times_out(self) -> bool:
        # Any refusal counts as an answer, since a request would get it as quickly.
        with suppress(Exception):
            try:
                (await self._pool.connect()).terminate()
            except TimeoutError:
                return True
        return False
