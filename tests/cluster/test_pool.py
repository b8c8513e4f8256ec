"""Connections are lent in turn, and one that is given up leaves nothing behind."""

import asyncio

import pytest

from cutcard.base.errors import UnavailableError
from cutcard.store.postgres import PostgresStore
from tests.cluster.roaming import eventually, frozen


async def test_nobody_gets_a_second_turn_while_another_waits_for_a_first(postgres):
    store, turns = await PostgresStore.connect(postgres.new_database(), connections=2), []

    async def keep_asking(asker):
        for _ in range(3):
            async with store.connection() as connection:
                turns.append(asker)
                await connection.fetch("SELECT 1")

    await asyncio.gather(*map(keep_asking, range(20)))
    await store.close()
    assert len(set(turns[:18])) == 18


async def test_a_statement_that_is_given_up_ends_on_the_server_too(postgres):
    store = await PostgresStore.connect(postgres.new_database(), connections=3)
    waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'"

    async def wait_for_the_lock():
        async with store.transaction("player"):
            pass

    async def has_ended():
        await holder.value("SELECT 1")  # Or the server would end this transaction as idle.
        return not await store.rows(waiting)

    async with store.transaction("player") as holder:
        with pytest.raises(UnavailableError):
            await wait_for_the_lock()
        await eventually(has_ended, "the server to end the statement")
    await store.close()


async def test_a_commit_that_no_standby_has_is_seen_by_nobody(own_postgres):
    url = own_postgres.new_database()
    store = await PostgresStore.connect(url, connections=2)
    await store.rows("CREATE TABLE revealed (deck TEXT)")
    await store.rows("ALTER SYSTEM SET synchronous_standby_names = 'absent'")
    await store.close()
    own_postgres.kill()
    own_postgres.start()
    store = await PostgresStore.connect(url, connections=2)
    with pytest.raises(UnavailableError):
        async with store.transaction("player") as transaction:
            transaction.write("INSERT INTO revealed (deck) VALUES ('As')")
    # Cancelling the wait for a standby would free the lock, and show the row to the request's repeat.
    with pytest.raises(UnavailableError):
        async with store.transaction("player"):
            pass
    assert await store.rows("SELECT deck FROM revealed") == []
    await store.close()


@pytest.mark.parametrize("is_cancelled", [True, False])
async def test_a_long_read_does_not_wait_on_a_hung_database(own_postgres, is_cancelled):
    store = await PostgresStore.connect(own_postgres.new_database(), connections=2)
    has_begun, is_frozen = asyncio.Event(), asyncio.Event()

    async def read():
        async with store.snapshot() as snapshot:
            has_begun.set()
            await is_frozen.wait()
            await snapshot.rows("SELECT 1")

    reading = asyncio.create_task(read())
    await has_begun.wait()
    with frozen(own_postgres):
        is_frozen.set()
        await asyncio.sleep(0.1)
        if is_cancelled:
            reading.cancel()
        else:
            with pytest.raises(UnavailableError):
                await store.rows("SELECT 1")
        await asyncio.wait([reading], timeout=20)
        assert reading.cancelled() if is_cancelled else isinstance(reading.exception(), UnavailableError)
    await store.close()
