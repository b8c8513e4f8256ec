"""Far past each stated limit comes a clear refusal, from a process whose memory and CPU time are capped."""

import asyncio
import resource
import subprocess
from contextlib import AsyncExitStack, suppress

import psutil
import pytest

from tests.games.vectors import VECTORS
from tests.support.api import Api, refusal
from tests.support.processes import COMMANDS

MEGABYTE = 2**20
CAPS = {resource.RLIMIT_DATA: 400 * MEGABYTE, resource.RLIMIT_CPU: 60}
HOUSE_KEY = VECTORS / "house.pem"


def apply_caps(pid):
    for kind, most in CAPS.items():
        psutil.Process(pid).rlimit(kind, (most, most))


@pytest.fixture
async def capped(new_node):
    node = new_node(rate_limit="40/hour").start()
    apply_caps(node.process.pid)
    async with Api(node.url) as api:
        yield api
        assert (await api.http.get("/readyz")).status_code == 200


async def test_a_body_that_claims_a_terabyte_is_refused_unread(capped):
    reader, writer = await asyncio.open_connection("127.0.0.1", capped.http.base_url.port)
    writer.write(b"POST /v1/players HTTP/1.1\r\nHost: x\r\nContent-Length: 1000000000000\r\n\r\n")
    assert (await reader.readline()).startswith(b"HTTP/1.1 413")
    writer.close()


async def test_a_body_nested_as_deep_as_its_size_allows_is_refused(capped):
    for content in (b"[" * 65536, b'{"name":' * 8000):
        reply = await capped.send("POST", "/v1/players", content=content)
        assert (refusal(reply), "nested too deeply" in reply.text) == ((422, "invalid-request"), True)


async def test_requests_past_the_rate_are_refused(capped):
    player = await capped.new_player()
    replies = await asyncio.gather(*(player.send("GET", "/v1/balances") for _ in range(200)))
    assert sorted(reply.status_code for reply in replies) == [200] * 40 + [429] * 160


async def test_streams_past_a_players_share_are_refused(capped):
    headers = {"Authorization": f"Bearer {(await capped.new_player()).key}"}
    async with AsyncExitStack() as streams:
        opening = (capped.http.stream("GET", "/v1/live", headers=headers) for _ in range(30))
        statuses = [(await streams.enter_async_context(stream)).status_code for stream in opening]
    assert statuses == [200] * 10 + [429] * 20


@pytest.mark.parametrize(
    ("command", "start", "piece", "status", "message"),
    [
        (["cutcard-verify", "--key", HOUSE_KEY, "-"], b'{"a": "', b"x", 2, "longer than"),
        (["cutcard-verify", "--key", HOUSE_KEY, "-"], b'{"a": ', b"[", 2, "nest"),
        (["cutcard", "odds", "--tables", "/dev/stdin"], b"", b"#", 1, "larger than"),
    ],
    ids=["a line of proofs", "nesting in proofs", "a tables file"],
)
def test_a_file_larger_than_the_cap_on_memory_is_refused(tmp_path, command, start, piece, status, message):
    with (tmp_path / "output").open("w+") as output:
        process = subprocess.Popen(
            [COMMANDS / command[0], *command[1:]],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            bufsize=0,
        )
        apply_caps(process.pid)
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(start)
            for _ in range(500):
                process.stdin.write(piece * MEGABYTE)
        assert process.wait(300) == status
    printed = (tmp_path / "output").read_text()
    assert message in printed and "Traceback" not in printed, printed
