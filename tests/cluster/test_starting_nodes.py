import asyncio
import socket
import subprocess

import httpx
import psutil
import pytest

from tests.cluster.roaming import eventually, live, logged, roaming_api
from tests.support.api import Api
from tests.support.processes import run_command, wait_until


def refusal_line(node):
    assert node.launch().process.wait(180) == 1
    (line,) = node.log_path.read_text().splitlines()
    assert line.startswith("cutcard: ")
    return line


def workers_of(node):
    children = psutil.Process(node.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def workers_started(node):
    return len(logged(node, "Application startup complete."))


def test_nodes_that_start_at_once_found_one_house_and_other_keys_are_refused(new_node, postgres, tmp_path):
    database_url, keys = postgres.new_database(), tmp_path / "new-keys"
    nodes = [new_node("--keys-dir", keys, database_url=database_url, operator_key=None) for _ in range(3)]
    for node in [node.launch() for node in nodes]:
        node.wait_until_ready()
    assert len({logged(node, "serving")[0]["house"] for node in nodes}) == 1
    assert len({httpx.get(f"{node.url}/v1/keys").text for node in nodes}) == 1
    (signing_key,), (deck_key,) = keys.glob("signing-*"), keys.glob("deck-*")

    dump = subprocess.run(
        [postgres.binaries / "pg_dump", database_url], capture_output=True, text=True
    ).stdout
    assert "BEGIN PUBLIC KEY" in dump
    for secret in (
        signing_key.read_text().split()[9],
        deck_key.read_text(),
        (keys / "operator.key").read_text(),
    ):
        assert secret.strip() not in dump

    for workers in (1, 2):
        assert "--keys-dir" in refusal_line(new_node("--workers", workers, database_url=database_url))


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"rate_limit": "lots"}, "CUTCARD_RATE_LIMIT"),
        ({"rate_limit": "0/second"}, "CUTCARD_RATE_LIMIT"),
        ({"rate_limit": "5/second;9/minute"}, "CUTCARD_RATE_LIMIT"),
        ({"trusted_proxies": "*"}, "CUTCARD_TRUSTED_PROXIES"),
        ({"redis_url": "http://:hunter2@127.0.0.1"}, "CUTCARD_REDIS_URL"),
        ({"redis_url": "redis://:hunter2/x@127.0.0.1"}, "CUTCARD_REDIS_URL"),
        ({"database_url": "postgresql://user:hunter2/x@127.0.0.1/x"}, "CUTCARD_DATABASE_URL"),
    ],
)
def test_a_bad_setting_is_one_line_without_the_password(new_node, settings, named):
    line = refusal_line(new_node(**settings))
    assert named in line
    assert "hunter2" not in line


def test_a_wrong_redis_password_stops_the_start(new_node, redis):
    line = refusal_line(new_node(redis_url=redis.url.replace("//", "//someone:hunter2@")))
    assert "password" in line
    assert "hunter2" not in line


def test_a_port_in_use_is_one_line_and_makes_no_store(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run_command("cutcard", "serve", "--port", taken.getsockname()[1], cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "already in use" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_several_workers_need_postgresql(new_node):
    assert "CUTCARD_DATABASE_URL" in refusal_line(new_node("--workers", 2))


async def test_sqlite_serves_with_redis_even_one_that_is_away_at_the_start(new_node, redis):
    redis.kill()
    node = new_node(redis_url=redis.url, rate_limit="1000/minute").start()
    async with Api(node.url) as api:
        player = await api.new_player()
        redis.start()
        await eventually(lambda: logged(node, "redis.up"), "Redis")
        assert (await player.play({"ante": "1"}))["state"] == "settled"
    assert node.stop() == 0


async def test_a_killed_worker_is_replaced_and_sigterm_stops_them_all(new_node, postgres, redis):
    node = new_node("--workers", 2, database_url=postgres.new_database(), redis_url=redis.url).start()
    await eventually(lambda: workers_started(node) == 2, "both workers")
    killed, _ = workers_of(node)
    killed.suspend()
    await asyncio.sleep(1)  # So that it dies with the supervisor's ping unanswered.
    killed.kill()
    async with asyncio.timeout(30):  # Half the time for which the supervisor bears a silent worker.
        await eventually(lambda: logged(node, f"Child process [{killed.pid}] died"), "its death")
    await eventually(lambda: workers_started(node) == 3, "a new worker")
    workers = workers_of(node)
    async with roaming_api([node]) as api:
        player = await api.new_player()
        assert (await player.play({"ante": "1"}))["state"] == "settled"
        async with live(node.url, player) as updates:
            node.process.terminate()
            await updates.rest()  # Raises where the stream is cut rather than ended.
    assert node.process.wait(60) == 0
    assert (len(workers), len(logged(node, "stopped"))) == (2, 2)
    assert not any(worker.is_running() for worker in workers)
    assert len(logged(node, "serving")) == 1


def test_a_worker_that_cannot_start_is_tried_again_and_stops_no_other(new_node, own_postgres):
    node = new_node("--workers", 2, database_url=own_postgres.new_database()).start()
    wait_until(lambda: workers_started(node) == 2, "both workers")
    killed, survivor = workers_of(node)
    own_postgres.kill()
    killed.kill()
    wait_until(lambda: logged(node, "worker.failed"), "a failed start")
    own_postgres.start()
    wait_until(lambda: workers_started(node) == 3, "a new worker")
    assert survivor in workers_of(node)


def test_workers_stop_when_their_supervisor_is_killed(new_node, postgres):
    node = new_node("--workers", 2, database_url=postgres.new_database()).start()
    wait_until(lambda: workers_started(node) == 2, "both workers")
    assert logged(node, "redis.unset")
    node.process.kill()
    assert wait_until(lambda: len(logged(node, "stopped")) == 2, "the workers to stop")
