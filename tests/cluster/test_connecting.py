"""The URLs that operators write, and the servers that they lead to."""

import asyncio
import socket
import subprocess

import pytest
from redis.asyncio import Redis
from structlog.testing import capture_logs

from cutcard.base import shared_redis
from cutcard.base.errors import SetupError
from cutcard.base.shared_redis import SharedRedis
from cutcard.store.postgres import PostgresStore
from tests.cluster.roaming import eventually, logged
from tests.cluster.servers import session_pooler, turn_tls_on
from tests.support.api import Api
from tests.support.processes import free_port, kill_tree


async def answer(url, sql="SELECT 1"):
    store = await PostgresStore.connect(url, connections=2)
    try:
        return await store.value(sql)
    finally:
        await store.close()


async def complaint(url):
    with pytest.raises(SetupError) as refused:
        await answer(url)
    return str(refused.value)


async def test_a_silent_host_is_passed_over_however_the_hosts_are_listed(postgres):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        first, second = silent.getsockname()[1], postgres.port
        urls = [
            f"postgresql://cutcard@127.0.0.1:{first},127.0.0.1:{second}/postgres?connect_timeout=1",
            f"postgres:///postgres?user=cutcard&host=127.0.0.1,127.0.0.1&port={first},{second}&connect_timeout=1",
        ]
        assert await asyncio.gather(*map(answer, urls)) == [1, 1]


async def test_libpq_parameters_work_or_are_named(postgres):
    url = postgres.url("postgres")
    usual = (
        "connect_timeout=10&keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=3"
        "&tcp_user_timeout=9000&gssencmode=disable&channel_binding=prefer&client_encoding=utf8"
        "&sslmode=prefer&target_session_attrs=read-write&application_name=east"
        "&options=-c%20search_path%3Dcasino%20-c%20synchronous_commit%3Doff"
    )
    names = ("application_name", "search_path", "synchronous_commit", "jit")
    shown = " || ' ' || ".join(f"current_setting('{name}')" for name in names)
    assert await answer(f"{url}?{usual}", f"SELECT {shown}") == "east casino on off"
    for wrong in (
        "channel_binding=require",
        "gssencmode=require",
        "connect_timeout=soon",
        "hostaddr=127.0.0.1",
        "load_balance_hosts=random",
        "sslmode=always",
        "sslrootcert=system&sslmode=require",
        "sslcert=/no/such.crt",
        "target_session_attrs=master",
        "pool_size=5",
    ):
        assert wrong.partition("=")[0] in await complaint(f"{url}?{wrong}")


async def test_verify_full_trusts_the_systems_roots_or_names_what_is_missing(
    own_postgres, monkeypatch, tmp_path
):
    certificate, url = turn_tls_on(own_postgres), own_postgres.url("postgres")
    is_encrypted = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
    monkeypatch.setenv("HOME", str(tmp_path))
    assert "self-signed certificate" in await complaint(f"{url}?sslmode=verify-full")
    assert "root.crt" in await complaint(f"{url}?sslmode=verify-ca")
    assert "/no/such.crt" in await complaint(f"{url}?sslmode=verify-full&sslrootcert=/no/such.crt")
    assert await answer(f"{url}?sslmode=verify-full&sslrootcert={certificate}", is_encrypted)

    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))  # Where OpenSSL looks for the system's roots.
    for query in ("sslmode=verify-full", "sslrootcert=system"):
        assert await answer(f"{url}?{query}", is_encrypted)
        assert "Hostname mismatch" in await complaint(f"{url.replace('127.0.0.1', 'localhost')}?{query}")


async def test_a_node_serves_through_pgbouncer_in_session_mode(new_node, postgres):
    with session_pooler(postgres) as port:
        url = postgres.new_database().replace(f":{postgres.port}/", f":{port}/")
        node = new_node(database_url=url).start()
        async with Api(node.url) as api:
            assert (await (await api.new_player()).play({"ante": "1"}))["state"] == "settled"
        assert node.stop() == 0
        assert await answer(url, "SHOW idle_in_transaction_session_timeout") == "10s"
        assert node.run("audit").returncode == 0


async def test_a_redis_replica_is_named_once_and_used_when_it_is_promoted(new_node, redis):
    async with Redis.from_url(redis.url) as admin:
        await admin.replicaof("127.0.0.1", redis.port)
        node = new_node(redis_url=redis.url, rate_limit="1000/minute").start()
        async with Api(node.url) as api:
            player = await api.new_player()
            for _ in range(5):
                await player.play({"ante": "1"})
                await asyncio.sleep(0.5)
        (line,) = logged(node, "redis.unfit")
        assert "not a replica" in line["advice"]
        assert logged(node, "redis.up") == logged(node, "redis.down") == []
        assert len(logged(node, "stream.waiting_for_redis")) == 1
        await admin.replicaof("NO", "ONE")
        await eventually(lambda: logged(node, "redis.up"), "Redis to be used")


@pytest.mark.usefixtures("redis")  # For its skip.
async def test_a_redis_cluster_node_is_named_once_even_one_that_holds_every_slot(tmp_path, monkeypatch):
    monkeypatch.setattr(shared_redis, "_PROBE_PAUSE_S", 0.02)
    port = free_port()
    options = f"--bind 127.0.0.1 --port {port} --cluster-enabled yes --cluster-port {free_port()}"
    server = await asyncio.to_thread(
        subprocess.Popen, ["redis-server", *options.split()], cwd=tmp_path, stdout=subprocess.DEVNULL
    )

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        await eventually(is_listening, "Redis")
        async with Redis(host="127.0.0.1", port=port) as admin:
            await admin.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        for database in (0, 1):
            shared = SharedRedis(f"redis://127.0.0.1:{port}/{database}")
            with capture_logs() as lines:
                async with shared.connected():
                    await asyncio.sleep(0.2)
            assert ([line["event"] for line in lines], shared.is_up) == (["redis.unfit"], False)
    finally:
        kill_tree(server)
