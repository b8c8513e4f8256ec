"""Failovers, with a real streaming standby."""

import asyncio
import shutil
from contextlib import AsyncExitStack, suppress

import asyncpg
import pytest

from cutcard.base.errors import SetupError, UnavailableError
from cutcard.base.settings import Settings
from cutcard.house.opening import open_house
from cutcard.recovery.worker import tick
from cutcard.store import postgres_pool
from cutcard.store.postgres import PostgresStore
from tests.cluster.roaming import eventually, frozen, logged
from tests.cluster.servers import Standby, ask, configure, url_of_both
from tests.recovery.steps import unfreeze
from tests.support.api import Api, refusal
from tests.support.houses import audit_findings, serving
from tests.support.processes import OPERATOR_KEY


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


@pytest.fixture
def new_settings(own_postgres, standby, keys_dir):
    """Each call gives another house on the same two servers, so that one promotion serves several cases."""

    def make():
        url = url_of_both(own_postgres.new_database(), standby)
        return Settings(database_url=url, keys_dir=keys_dir, operator_key=OPERATOR_KEY)

    return make


@pytest.fixture
async def serve():
    """`await serve(settings)` is a node without background work. Its house is audited afterwards."""
    houses = []
    async with AsyncExitStack() as stack:

        async def start(settings):
            houses.append(await stack.enter_async_context(open_house(settings)))
            api = await stack.enter_async_context(serving(houses[-1]))
            api.house = houses[-1]
            return api

        yield start
        for house in houses:
            assert await audit_findings(house) == []


async def is_frozen_at_start(settings):
    async with open_house(settings) as house:
        await tick(house)
        return bool(await house.store.value("SELECT frozen FROM house"))


async def test_promoting_an_asynchronous_standby_freezes_each_house_that_may_have_lost_a_commit(
    own_postgres, standby, new_settings, serve, new_node
):
    stopped_in_time, stopped_late, running = new_settings(), new_settings(), new_settings()
    node = new_node(database_url=new_settings().database_url.get_secret_value()).launch()
    for settings in (stopped_in_time, stopped_late):
        assert not await is_frozen_at_start(settings)
    api = await serve(running)
    async with Api(node.wait_until_ready().url) as node_api:
        player, node_player = await api.new_player(), await node_api.new_player()
        known, node_known = await player.deck_hash(), await node_player.deck_hash()
        standby.catch_up()
        with pytest.raises(SetupError, match="may be a standby"):
            async with open_house(
                Settings(**running.model_dump() | {"database_url": standby.url(name(running))})
            ):
                pass
        standby.kill()
        # No tick follows this round, so its house has nothing to go by but the timeline.
        assert (await player.play({"ante": "1"}))["deck_hash"] == known
        assert (await node_player.play({"ante": "1"}))["deck_hash"] == node_known
        async with open_house(stopped_late) as house, serving(house) as late_api:
            await late_api.new_player()
        own_postgres.kill()
        standby.start()
        standby.promote()

        for _ in range(3):
            assert refusal(await player.try_bet({"ante": "1"}, deck_hash=known)) == (503, "unavailable")
        await tick(api.house)
        assert (await api.get("/v1/house"))["frozen"]
        assert await is_frozen_at_start(stopped_late)
        assert not await is_frozen_at_start(stopped_in_time)

        async def is_refused_as_frozen():
            assert (await node_player.try_bet({"ante": "1"}, deck_hash=node_known)).status_code in (409, 503)
            if (seat := await node_player.send("POST", "/v1/tables/three-card/seat")).status_code == 503:
                return False
            assert node_known not in seat.text
            reply = await node_player.try_bet({"ante": "1"})
            assert refusal(reply) == (409, "house-frozen")
            return "cutcard reconcile" in reply.json()["detail"]

        await eventually(is_refused_as_frozen, "the freeze")
        assert len(await eventually(lambda: logged(node, "house.frozen"), "the log")) == 1
        assert (
            node.run("reconcile", "unfreeze", "withdrawals", "deposits", "keys", "exclusions").returncode == 0
        )
        await unfreeze(api)
        for someone, seen in ((player, known), (node_player, node_known)):
            assert await someone.deck_hash() != seen
            assert refusal(await someone.try_bet({"ante": "1"}, deck_hash=seen)) == (409, "stale-deck")
            assert (await someone.play({"ante": "1"}))["state"] == "settled"


def name(settings):
    return settings.database_url.get_secret_value().rpartition("/")[2]


@pytest.mark.usefixtures("impatient")
async def test_no_reply_rests_on_a_commit_that_the_synchronous_standby_lacks(
    own_postgres, standby, new_settings, serve
):
    settings, unmarked = new_settings(), new_settings()
    configure(own_postgres, synchronous_standby_names="ANY 1 (*)")
    assert not await is_frozen_at_start(unmarked)
    api = await serve(settings)
    player = await api.new_player()
    deck_hash = await player.deck_hash()
    rounds = ("SELECT COUNT(*) FROM rounds", own_postgres.url(name(settings)))

    async def bet():
        return await player.try_bet({"ante": "1"}, deck_hash=deck_hash, client_seed="same")

    standby.kill()
    assert refusal(await bet()) == (503, "unavailable")
    own_postgres.kill()
    own_postgres.start()
    assert ask(own_postgres, *rounds) == "1"  # The restart has let the commit be seen.
    for reply in await asyncio.gather(bet(), player.send("GET", "/v1/rounds"), api.send("GET", "/v1/events")):
        assert refusal(reply) == (503, "unavailable")

    standby.start()
    dealt = await eventually(lambda: answered(bet), "the standby")
    own_postgres.kill()
    standby.promote()
    # Nothing can have been lost, so the house goes on, also with a node that starts only now.
    assert not await is_frozen_at_start(settings)
    assert await eventually(lambda: answered(bet), "the new primary") == dealt
    await tick(api.house)
    assert (await (await api.new_player()).play({"ante": "1"}))["state"] == "settled"
    shutil.rmtree(settings.keys_dir / "marks")
    assert await is_frozen_at_start(unmarked)


async def answered(ask_for):
    reply = await ask_for()
    return reply.status_code != 503 and reply.raise_for_status().json()


async def test_only_a_standby_that_every_commit_waits_for_is_trusted(own_postgres, standby):
    store = await PostgresStore.connect(own_postgres.url("postgres"), connections=2)

    async def is_trusted(names, level="on"):
        configure(own_postgres, synchronous_standby_names=names)
        async with store.transaction() as transaction:
            await transaction.rows(f"SET LOCAL synchronous_commit = {level}")
            return (await store.replication(transaction))[1]

    assert await is_trusted("walreceiver")
    assert not await is_trusted("walreceiver", "local")
    second = Standby(own_postgres)
    try:
        assert not await is_trusted("ANY 1 (a, *)")
        assert not await is_trusted("a, walreceiver")
        assert await is_trusted("first 2 (a, *)")
        assert not await is_trusted("")
    finally:
        second.remove()
        await store.close()


async def test_a_commit_whose_wait_somebody_cancels_is_not_reported(own_postgres):
    url = own_postgres.url("postgres")
    store = await PostgresStore.connect(url, connections=2)
    await store.rows("CREATE TABLE revealed (deck TEXT)")
    configure(own_postgres, synchronous_standby_names="absent")

    async def reveal():
        async with store.transaction("player") as transaction:
            transaction.write("INSERT INTO revealed (deck) VALUES ('As')")

    revealing = asyncio.create_task(reveal())
    cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
    await eventually(lambda: ask(own_postgres, cancel), "the commit to wait")
    with pytest.raises(UnavailableError):
        await revealing
    assert await store.value("SELECT deck FROM revealed") == "As"
    await store.close()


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
