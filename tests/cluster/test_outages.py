"""A database that is dead or hung, too many requests, and clients that stall."""

import asyncio
import subprocess
from urllib.parse import urlsplit

import asyncpg
import psutil
import pytest

from cutcard.base.errors import UnavailableError
from cutcard.http import call, connections
from cutcard.http.connections import MOST_HEAD_BYTES
from cutcard.http.load import LongRequests
from tests.cluster.roaming import eventually, frozen, live, logged
from tests.support.api import Api, refusal
from tests.support.houses import serving
from tests.support.processes import OPERATOR_KEY


async def require_unavailable(api, player):
    reply = await player.send("POST", "/v1/tables/three-card/seat")
    assert refusal(reply) == (503, "unavailable")
    assert reply.headers["Retry-After"] == "1"
    assert refusal(await api.send("GET", "/readyz")) == (503, "unavailable")
    await api.get("/healthz")


async def require_resumed(api, player):
    async def is_ready():
        return (await api.send("GET", "/readyz")).status_code == 200

    await eventually(is_ready, "the node")
    assert (await player.play({"ante": "1"}))["state"] == "settled"


async def test_service_stops_and_resumes_with_the_database(new_node, own_postgres):
    node = new_node(database_url=own_postgres.new_database()).start()
    async with Api(node.url) as api:
        player = await api.new_player()
        await asyncio.gather(*(player.balance() for _ in range(10)))
        own_postgres.kill()
        await require_unavailable(api, player)
        own_postgres.start()
        await require_resumed(api, player)
        with frozen(own_postgres):
            await require_unavailable(api, player)
            await eventually(lambda: logged(node, "store.hung"), "the hang to be noticed")
            await require_unavailable(api, player)
        await require_resumed(api, player)
        with frozen(own_postgres):
            assert node.stop() == 0


async def test_a_database_that_cannot_write_its_files_is_an_outage(new_node, own_postgres):
    node = new_node(database_url=own_postgres.new_database()).start()
    async with Api(node.url) as api:
        player = await api.new_player()
        deck_hash = await player.deck_hash()
        server = psutil.Process(own_postgres.process.pid)
        for process in [server, *server.children()]:
            limit = ["prlimit", "--fsize=1024", f"--pid={process.pid}"]
            await asyncio.to_thread(subprocess.run, limit, user=own_postgres.user)
        for _ in range(20):
            assert refusal(await player.try_bet({"ante": "1"}, deck_hash=deck_hash)) == (503, "unavailable")
        own_postgres.kill()
        own_postgres.start()
        assert (await player.balance()) == {"available": "1000", "held": "0"}
        await require_resumed(api, player)
    assert node.run("audit").returncode == 0


async def test_a_database_that_turns_new_connections_away_is_an_outage(new_node, own_postgres):
    database_url = own_postgres.new_database()
    node = new_node(database_url=database_url).start()
    name = database_url.rpartition("/")[2]
    async with Api(node.url) as api:
        player = await api.new_player()
        admin = await asyncpg.connect(own_postgres.url("postgres"))
        await admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        await admin.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1", name)
        await admin.execute(f"ALTER DATABASE {name} RENAME TO away")
        await require_unavailable(api, player)
        await admin.execute(f"ALTER DATABASE away RENAME TO {name}")
        await admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        await admin.close()
        await require_resumed(api, player)


async def test_overload_is_shed_but_streams_and_probes_do_not_count(new_node, postgres):
    database_url = postgres.new_database()
    node = new_node(database_url=database_url, max_requests=2).start()
    blocker = await asyncpg.connect(database_url)
    async with Api(node.url) as api:
        player = await api.new_player()
        async with live(node.url, player), live(node.url, player):
            await player.play({"ante": "1"})
            async with blocker.transaction():
                await blocker.execute("LOCK TABLE api_keys")
                asked = [asyncio.create_task(player.send("GET", "/v1/balances")) for _ in range(3)]
                shed = await next(asyncio.as_completed(asked))
                await api.get("/readyz")
            await asyncio.gather(*asked)
        assert refusal(shed) == (503, "unavailable")
        assert "too busy" in shed.json()["detail"]
        await player.play({"ante": "1"})
    await blocker.close()


async def test_long_polls_are_bounded_and_a_stop_ends_them():
    polls = LongRequests(1)
    async with asyncio.timeout(60):
        with pytest.raises(UnavailableError, match="stopping"):
            async with polls.place():
                with pytest.raises(UnavailableError, match="too busy"):
                    async with polls.place():
                        pass
                polls.end_in(0)
                await asyncio.Event().wait()


async def begin_request(url, text):
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
    writer.write(text.encode())
    return reader, writer


SIGN_UP = (
    f"POST /v1/players HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {OPERATOR_KEY}\r\nContent-Length: 2\r\n"
)


async def test_a_body_that_never_comes_is_refused(api, monkeypatch):
    monkeypatch.setattr(call, "BODY_WAIT_S", 0.1)
    reader, writer = await begin_request(api.url, SIGN_UP + "\r\n{")
    reply = await reader.read()
    writer.close()
    assert reply.startswith(b"HTTP/1.1 422")
    assert b"did not arrive" in reply


async def test_headers_that_are_too_long_close_the_connection(new_node):
    reader, writer = await begin_request(new_node().start().url, SIGN_UP + "Long: " + "x" * MOST_HEAD_BYTES)
    assert (await asyncio.wait_for(reader.read(), 120)).startswith(b"HTTP/1.1 400")
    writer.close()


@pytest.mark.parametrize("database_url", [None])
async def test_headers_that_never_end_close_the_connection(house, monkeypatch):
    monkeypatch.setattr(connections, "HEAD_WAIT_S", 0.1)
    async with serving(house, http=connections.BoundedConnection, timeout_keep_alive=600) as api:
        reader, writer = await begin_request(api.url, SIGN_UP)
        assert await asyncio.wait_for(reader.read(), 120) == b""
        writer.close()


async def test_trailers_are_bounded_as_headers_are(new_node):
    url = new_node().start().url
    chunked = SIGN_UP.replace("Content-Length: 2", "Transfer-Encoding: chunked") + "\r\n2\r\n{}\r\n0\r\n"
    for trailer, answer in [
        ("A: b\r\n\r\n", b"HTTP/1.1 200"),
        ("A: " + "b" * MOST_HEAD_BYTES, b"HTTP/1.1 400"),
    ]:
        reader, writer = await begin_request(url, chunked + trailer)
        assert await reader.readexactly(12) == answer
        writer.close()


async def test_sigterm_finishes_requests_ends_streams_and_closes_the_store(node):
    async with Api(node.url) as api:
        player = await api.new_player()
        async with live(node.url, player) as updates:
            reader, writer = await begin_request(node.url, SIGN_UP + "Expect: 100-continue\r\n\r\n")
            await reader.readuntil(b"Continue\r\n\r\n")
            node.process.terminate()
            assert await updates.rest() == []
    writer.write(b"{}")
    assert (await reader.read()).startswith(b"HTTP/1.1 200")
    writer.close()
    assert node.process.wait(60) == 0
    assert logged(node, "stopped")
    assert list(node.folder.glob("data/*-wal")) == []


async def test_long_polls_are_no_overload_and_sigterm_ends_them(new_node):
    node = new_node(max_requests=2).start()
    async with Api(node.url) as api:
        polls, cursor = [], (await api.get("/v1/events"))["next"]
        for _ in range(3):
            head = f"GET /v1/events?after={cursor}&wait=30 HTTP/1.1\r\nHost: x\r\n"
            polls.append(await begin_request(node.url, f"{head}Authorization: Bearer {OPERATOR_KEY}\r\n\r\n"))
            await api.get("/v1/keys")
    assert node.stop() == 0
    for reader, writer in polls:
        assert b"This node is stopping" in await reader.read()
        writer.close()
