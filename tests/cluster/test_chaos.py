"""Players roam over two nodes while a node, Redis and PostgreSQL are killed in turn. Half of them sign."""

import asyncio
from collections import Counter
from decimal import Decimal

from tests.cluster.roaming import eventually, roaming_api
from tests.support.processes import run_command
from tests.support.signing import signing_player

PLAYERS = 6
ROUNDS_BETWEEN_FAULTS = 15
TABLES = ["three-card", "red-dog"]


class Floor:
    def __init__(self, api):
        self.api = api
        self.acknowledged = []
        self.feed = []
        self.is_open = True
        self._cursor = None

    async def play(self, player, table):
        while self.is_open:
            bets = {"ante": "1"}
            self.acknowledged.append((player.id, await player.play(bets, table)))

    async def read_page(self):
        page = await self.api.get("/v1/events", after=self._cursor, limit=50)
        self.feed += page["events"]
        self._cursor = page["next"]
        return page["events"]

    async def follow_feed(self):
        while self.is_open:
            await self.read_page()
            await asyncio.sleep(0.02)

    async def more_rounds(self):
        wanted = len(self.acknowledged) + ROUNDS_BETWEEN_FAULTS
        await eventually(lambda: len(self.acknowledged) >= wanted, "more rounds")


async def cause_faults(floor, nodes, redis, postgres):
    for server in (nodes[0], redis):
        await floor.more_rounds()
        server.kill()
        await floor.more_rounds()
        await asyncio.to_thread(server.start)
    await floor.more_rounds()
    postgres.kill()
    repeats = floor.api.http.repeats
    await eventually(lambda: floor.api.http.repeats > repeats + PLAYERS, "refusals")
    await asyncio.to_thread(postgres.start)
    await floor.more_rounds()
    nodes[1].kill()
    await floor.more_rounds()
    floor.is_open = False


async def stored_rounds(player):
    rounds, cursor = [], None
    while True:
        page = await player.get("/v1/rounds", cursor=cursor)
        rounds += page["rounds"]
        if (cursor := page["next"]) is None:
            return rounds[::-1]


async def test_every_acknowledged_round_stands_once_through_kills(two_nodes, redis, own_postgres, tmp_path):
    nodes = two_nodes(database_url=own_postgres.new_database(), rate_limit="100000/minute")
    async with roaming_api(nodes) as api:
        players = [await api.new_player({"USDT": "100000"}) for _ in range(PLAYERS // 2)]
        players += [await signing_player(api, {"USDT": "100000"}) for _ in range(PLAYERS // 2)]
        floor = Floor(api)
        async with asyncio.TaskGroup() as tasks:
            for index, player in enumerate(players):
                tasks.create_task(floor.play(player, TABLES[index % 2]))
            tasks.create_task(floor.follow_feed())
            tasks.create_task(cause_faults(floor, nodes, redis, own_postgres))

        for player in players:
            told = [each for owner, each in floor.acknowledged if owner == player.id]
            assert [each["proof"] for each in await stored_rounds(player)] == [each["proof"] for each in told]
            won = sum(Decimal(amount) for each in told for amount in each["returns"].values())
            staked = sum(Decimal(amount) for each in told for amount in each["bets"].values())
            balance = await player.balance()
            assert (Decimal(balance["available"]), balance["held"]) == (100000 + won - staked, "0")
        rounds = [each for _, each in floor.acknowledged]
        assert len({each["deck_hash"] for each in rounds}) == len(rounds)

        while await floor.read_page():
            pass
        assert floor.feed == await api.events()
        settled = Counter(event["data"]["round"] for event in floor.feed if event["type"] == "round.settled")
        assert settled == Counter(each["id"] for each in rounds)
        (tmp_path / "proofs.jsonl").write_text("".join([await player.export() for player in players]))

    verdict = run_command("cutcard-verify", "--key", "keys/house.pem", "proofs.jsonl", cwd=tmp_path)
    assert verdict.returncode == 0, verdict.stdout + verdict.stderr
    audit = nodes[0].run("audit")
    assert audit.returncode == 0, audit.stdout + audit.stderr
