"""Twelve players keep retrying while the server is killed ten times. Half of them sign their rounds."""

import asyncio
import random
import secrets
from contextlib import suppress

import httpx

from cutcard_verify.protocol.encoding import COIN, digest, hash_text, parse_amount
from cutcard_verify.protocol.statements import BET
from tests.support.api import Api, ok
from tests.support.signing import SigningPlayer, signing_player
from tests.support.verifying import verify

PLAYERS, KILLS = 12, 10
START = 10**22 + 1
ANTE = "0.000100000000000007"


async def until_answered(player, path, body=None):
    async with asyncio.timeout(300):
        while True:
            with suppress(httpx.TransportError):
                reply = await player.send("POST", path, body)
                if reply.status_code < 500:
                    return ok(reply)
            await asyncio.sleep(0.2)


def sealed_bet(player, commitment, seed):
    terms = {"currency": "ETH", "bets": {"ante": ANTE}, "client_seed_hash": hash_text(seed)}
    body = {"deck_hash": commitment["deck_hash"], **terms}
    if isinstance(player, SigningPlayer):
        statement = {"type": BET, "commitment": digest(commitment), **terms, "reserved": ANTE, "nonce": seed}
        body["signed"] = player.secrets.play.key.sign(statement)
    return body


async def take_step(player, current, seed):
    """Every other signed round goes through the relay."""
    action, path = current["actions"][0], f"/v1/rounds/{current['id']}"
    signed = player.decision(current, action) if current["bet"] and action != "deal" else None
    if current["bet"] and current["number"] % 2:
        return await until_answered(player, f"{path}/relay", {"client_seed": seed, "signed": signed})
    body = {"action": action, "client_seed": seed if action == "deal" else None, "signed": signed}
    return await until_answered(player, f"{path}/actions", body)


async def play_until(stop, player, table, acknowledged):
    commitment = (await until_answered(player, f"/v1/tables/{table}/seat"))["commitment"]
    for _ in range(1000):
        seed = secrets.token_hex(16)
        bet = sealed_bet(player, commitment["statement"], seed)
        current = await until_answered(player, f"/v1/tables/{table}/bets", bet)
        while current["actions"]:
            current = await take_step(player, current, seed)
        acknowledged.append(current)
        commitment = current["proof"]["receipt"]
        if stop.is_set():
            return


async def kill_ten_times(stop, node, histories):
    chance = random.Random(9)
    for _ in range(KILLS):
        target = sum(map(len, histories)) + chance.randint(3, 15)
        async with asyncio.timeout(120):
            while sum(map(len, histories)) < target:
                await asyncio.sleep(0.003)
        node.kill()
        await asyncio.to_thread(node.start)
    stop.set()


def winnings(current):
    return sum(map(parse_amount, current["returns"].values())) - sum(
        map(parse_amount, current["bets"].values())
    )


async def test_no_acknowledged_round_or_wei_is_lost_or_doubled(new_node, tmp_path):
    node, stop = new_node().start(), asyncio.Event()
    async with Api(node.url) as api:
        funds = {"ETH": f"{START // COIN}.{START % COIN:018}"}
        players = [await api.new_player(funds) for _ in range(PLAYERS // 2)]
        players += [await signing_player(api, funds) for _ in range(PLAYERS // 2)]
        histories = [[] for _ in players]
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(kill_ten_times(stop, node, histories))
            for index, player in enumerate(players):
                tasks.create_task(
                    play_until(stop, player, ("three-card", "red-dog")[index % 2], histories[index])
                )

        for player, history in zip(players, histories, strict=True):
            stored = (await player.get("/v1/rounds", limit=1000))["rounds"]
            assert [each["proof"] for each in reversed(stored)] == [each["proof"] for each in history]
            balance = await player.balance("ETH")
            assert (parse_amount(balance["available"]), balance["held"]) == (
                START + sum(map(winnings, history)),
                "0",
            )
        settled = [event["data"]["round"] for event in await api.events("round.settled")]
        assert sorted(settled) == sorted(each["id"] for history in histories for each in history)
        report = verify(
            tmp_path, await api.first_public_key(), "".join([await each.export() for each in players])
        )
    assert (report["ok"], report["proofs"], report["warnings"]) == (True, len(settled), [])
    assert node.run("audit").returncode == 0
