"""A failure before, during or after a commit gives an error, leaves nothing half done, and is mended."""

import asyncio
import random
import resource
from contextlib import asynccontextmanager

import psutil
import pytest

from cutcard_verify.protocol.encoding import hash_text
from tests.support.api import Api, ok, refusal

TABLES = ["balances", "ledger", "seats", "commitments", "rounds", "events", "deposits"]


async def contents(house):
    return {
        table: sorted(map(repr, map(tuple, await house.store.rows(f"SELECT * FROM {table}"))))
        for table in TABLES
    }


async def run_script(house, script):
    async with house.transaction(exclusive=True) as transaction:
        await transaction.run_script(script)


@asynccontextmanager
async def failing(house, table, at_commit):
    """Makes the store itself fail a write to `table`, at once or when the transaction commits."""
    if house.store.dialect == "sqlite":
        fault = "INSERT INTO fault VALUES ('nobody')" if at_commit else "SELECT abs(-9223372036854775807 - 1)"
        changes = ("INSERT", "UPDATE")
        start = "CREATE TABLE fault (player TEXT REFERENCES players (id) DEFERRABLE INITIALLY DEFERRED);\n"
        start += "".join(
            f"CREATE TRIGGER on_{each} AFTER {each} ON {table} BEGIN {fault}; END;\n" for each in changes
        )
        end = "".join(f"DROP TRIGGER on_{each};\n" for each in changes) + "DROP TABLE fault;"
    else:
        fault = (
            "PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(9)" if at_commit else "RAISE disk_full"
        )
        start = (
            f"CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {fault}; END $$;"
            f"CREATE CONSTRAINT TRIGGER fault AFTER INSERT OR UPDATE ON {table} "
            f"INITIALLY {'DEFERRED' if at_commit else 'IMMEDIATE'} FOR EACH ROW EXECUTE FUNCTION fault()"
        )
        end = "DROP FUNCTION fault CASCADE"
    await run_script(house, start)
    yield
    await run_script(house, end)


@pytest.fixture
async def steps(api, player, stack):
    """Each request of a won round, and a deposit, with the tables that it writes."""
    await stack(player, "Kh 9d 4c Js 8d 3c", client_seed="s")
    deck_hash = await player.deck_hash()

    async def act(action, **members):
        return await player.try_act((await player.get("/v1/rounds"))["rounds"][0], action, **members)

    deposit = {"currency": "USDT", "amount": "5", "reference": "tx"}
    money = ["ledger", "balances", "events"]
    return [
        (
            lambda: player.try_bet({"ante": "10"}, deck_hash=deck_hash, client_seed_hash=hash_text("s")),
            [*money, "rounds"],
        ),
        (lambda: act("deal", client_seed="s"), ["rounds", "events"]),
        (lambda: act("play"), [*money, "rounds", "seats", "commitments"]),
        (lambda: api.send("POST", f"/v1/players/{player.id}/deposits", deposit), [*money, "deposits"]),
    ]


@pytest.mark.parametrize("at_commit", [False, True], ids=["before the commit", "during the commit"])
async def test_a_failed_write_changes_nothing(house, player, steps, at_commit):
    for send, tables in steps:
        before = await contents(house)
        for table in tables:
            async with failing(house, table, at_commit):
                assert refusal(await send()) == (503, "unavailable"), table
            assert await contents(house) == before
        ok(await send())
    assert await player.balance() == {"available": "1015", "held": "0"}


async def test_a_failure_after_the_commit_is_mended_by_repeating(house, player, steps):
    def fail(_):
        raise RuntimeError("the node fails before it replies")

    for send, _ in steps:
        house.store.listeners.append(fail)
        reply = await send()
        house.store.listeners.remove(fail)
        assert refusal(reply) == (500, "internal")
        assert reply.headers["Connection"] == "close"
        committed = await contents(house)
        ok(await send())
        assert await contents(house) == committed
    assert await player.balance() == {"available": "1015", "held": "0"}


async def test_among_requests_that_share_a_commit_each_reply_is_true(api, house):
    players = [await api.new_player() for _ in range(12)]
    hashes = [await player.deck_hash() for player in players]
    await players[5].bet({"ante": "1"}, deck_hash=hashes[5])
    async with failing(house, "deposits", at_commit=True):
        doomed = {"currency": "USDT", "amount": "5", "reference": "tx"}
        bets = [
            player.try_bet({"ante": "1"}, deck_hash=deck)
            for player, deck in zip(players, hashes, strict=True)
        ]
        replies = await asyncio.gather(
            *bets, api.send("POST", f"/v1/players/{players[0].id}/deposits", doomed)
        )
    assert replies.pop().status_code == 503
    for player, reply in zip(players, replies, strict=True):
        has_bet = reply.status_code == 200 or player is players[5]
        assert (await player.balance())["available"] == ("998" if has_bet else "1000")


async def test_a_full_disk_refuses_bets_and_service_resumes_when_there_is_room(new_node):
    node = new_node().start()
    async with Api(node.url) as api:
        player = await api.new_player()
        process = psutil.Process(node.process.pid)
        # No file may grow past this, neither the store's nor the log, which is made to reach it first.
        room = (node.folder / "data/cutcard.sqlite3-wal").stat().st_size + 400_000
        with node.log_path.open("ab") as log:
            log.truncate(room)
        process.rlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))

        deposit = {"currency": "USDT", "amount": "1"}
        path = f"/v1/players/{player.id}/deposits"
        for credited in range(200):
            reply = await api.send("POST", path, deposit | {"reference": f"tx{credited}"})
            if reply.status_code != 200:
                break
        assert refusal(reply) == (503, "unavailable")
        assert (await player.balance())["available"] == str(1000 + credited)

        process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
        await api.post(path, deposit | {"reference": f"tx{credited}"})
        assert (await player.balance())["available"] == str(1001 + credited)
        assert (await player.play({"ante": "1"}))["state"] == "settled"
    assert node.run("audit").returncode == 0


async def test_long_reads_that_are_abandoned_at_any_moment_leave_the_store_working(house):
    counting = "WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 20000) "
    wide = f"SELECT {', '.join('n' * 30)} FROM up"

    async def read():
        async with house.store.snapshot() as snapshot:
            return sum([row[0] async for row in snapshot.stream(f"{counting} {wide}")])

    chance = random.Random(1)
    for _ in range(300):
        reading = asyncio.create_task(read())
        await asyncio.sleep(chance.random() * 0.003)
        reading.cancel()
        await asyncio.gather(reading, return_exceptions=True)
    assert await read() == 20000 * 20001 // 2
