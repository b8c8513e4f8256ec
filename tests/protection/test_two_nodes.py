"""Bets, a withdrawal and a limit change, racing on two real nodes."""

import asyncio

from tests.cashier.steps import try_withdraw
from tests.protection.steps import limit
from tests.support.api import Api, Player, refusal

TABLES = ("three-card", "three-card-classic", "three-card-mini-royal", "three-card-ties-win")


async def race(one, two, is_limited_before):
    """Each bet needs 20 and the withdrawal 50, of a balance of 100, under a limit that falls to 40."""
    here = await one.new_player({"USDT": "100"})
    there = Player(two.http, {"id": here.id, "api_key": here.key, "referral_code": None})
    if is_limited_before:
        await limit(here, "wager", "60")
    hashes = {table: await here.deck_hash(table) for table in TABLES}
    bets = [
        player.try_bet({"ante": "10"}, table, deck_hash=hashes[table])
        for player, table in zip((here, there) * 2, TABLES, strict=True)
    ]
    *replies, withdrawal, (tightened,) = await asyncio.gather(
        *bets, try_withdraw(here, "50"), limit(there, "wager", "40")
    )
    refused = {refusal(reply) for reply in (*replies, withdrawal) if reply.status_code != 200}
    assert refused <= {(409, "player-limit"), (409, "insufficient-funds")}
    staked = 20 * sum(reply.status_code == 200 for reply in replies)
    assert 40 <= staked <= (60 if is_limited_before else 80)
    assert staked <= max(40, int(tightened["used"]))
    left = 100 - staked - 50 * (withdrawal.status_code == 200)
    assert (await there.balance())["available"] == str(left)
    return here.id


async def test_racing_requests_never_overspend_or_pass_a_limit(new_node, postgres, redis):
    settings = {"database_url": postgres.new_database(), "redis_url": redis.url}
    nodes = [new_node(**settings).launch() for _ in range(2)]
    async with Api(nodes[0].wait_until_ready().url) as one, Api(nodes[1].wait_until_ready().url) as two:
        players = [await race(one, two, attempt % 2) for attempt in range(10)]
        events = await one.events("round.dealt", "limit.changed")
    for player in players:
        staked, most = 0, 80
        for data in (event["data"] for event in events if event["data"]["player"] == player):
            if "round" in data:
                staked += 20
                assert staked <= most
            else:
                most = int(data["amount"])
    assert nodes[0].run("audit").returncode == 0
