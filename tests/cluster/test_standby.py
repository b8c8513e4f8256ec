"""Failovers, with a real streaming standby."""

import asyncio
from contextlib import suppress

import asyncpg
import pytest

from cutcard.base.errors import UnavailableError
from cutcard.store import postgres_pool
from cutcard.store.postgres import PostgresStore
from tests.cluster.roaming import eventually, frozen
from tests.cluster.servers import Standby, configure, url_of_both


@pytest.fixture
def standby(own_postgres):
    server = Standby(own_postgres)
    yield server
    server.remove()


@pytest.fixture
def impatient(monkeypatch):
    """Every time-out at a quarter of its length."""
    monkeypatch.setattr(postgres_pool, "STATEMENT_S", 1.25)
    monkeypatch.setattr(postgres_pool, "_WAIT_S", 0.5)
    monkeypatch.setattr(postgres_pool, "_SESSION", postgres_pool._SESSION.replace("'4s'", "'1s'"))


@pytest.mark.usefixtures("impatient")
async def test_the_pools_bound_holds_while_a_synchronous_standby_is_away(own_postgres):
    url = own_postgres.new_database()
    admin, store = await asyncpg.connect(url), await PostgresStore.connect(url, connections=10)
    await admin.execute("CREATE TABLE bets (player INTEGER)")
    configure(own_postgres, synchronous_standby_names="absent")
    count = "SELECT COUNT(*) FROM pg_stat_activity WHERE application_name = 'cutcard'"

    async def bet(player):
        async with store.transaction(str(player)) as transaction:
            transaction.write("INSERT INTO bets (player) VALUES (?)", player)

    async def keep_betting(player):
        while True:
            with suppress(UnavailableError):
                return await bet(player)

    betting, counts = asyncio.gather(*map(keep_betting, range(24))), []
    for _ in range(30):
        await asyncio.sleep(0.1)
        counts.append(await admin.fetchval(count))
    assert min(counts[-10:]) == 10
    assert max(counts) <= 11  # One more looks, for a moment, whether the server hangs.
    assert await admin.fetchval("SELECT COUNT(*) FROM bets") == 0
    configure(own_postgres, synchronous_standby_names="")
    await asyncio.wait_for(betting, 60)
    await asyncio.gather(store.close(), admin.close())


@pytest.mark.usefixtures("impatient")
async def test_the_next_host_is_tried_when_the_first_goes_silent(own_postgres, standby):
    url = url_of_both(own_postgres.url("postgres"), standby) + "?connect_timeout=1"
    store = await PostgresStore.connect(url, connections=5)
    await asyncio.gather(*(store.value("SELECT pg_sleep(0.1)") for _ in range(5)))
    failures = 0

    async def port():
        nonlocal failures
        try:
            return await store.value("SELECT inet_server_port()")
        except UnavailableError:
            failures += 1
            await asyncio.sleep(0.5)

    with frozen(own_postgres):
        standby.promote()
        assert await eventually(port, "the second host") == standby.port
    assert failures < 5  # Not one for each connection that led to the first.
    await store.close()
