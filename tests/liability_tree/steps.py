"""Publishes roots in the test's own process, which is quicker than the builder's, and checks them."""

import json
from contextlib import aclosing

from cutcard.liability_tree.building import build
from cutcard.liability_tree.publishing import publish_root
from cutcard_verify.money.tree import check_inclusion
from cutcard_verify.protocol.encoding import format_amounts
from tests.support.verifying import verify


async def publish(house):
    """Today's signed root, or None if it is not due."""
    return await publish_root(house, lambda _, house_id, day: build(house.store, house_id, day))


async def inclusion_of(player):
    return await player.get("/v1/liabilities/inclusion")


async def publish_with(house, interruption):
    """Runs `interruption` once the players' leaves are stored, and before the pages are."""

    async def interrupted(_, house_id, day):
        async with aclosing(build(house.store, house_id, day)) as parts:
            async for part in parts:
                yield part
                if part.players:
                    await interruption()

    return await publish_root(house, interrupted)


async def counted_for(player):
    """What the newest root counts for the player, by the verifier's check of their paths."""
    reply = await inclusion_of(player)
    return format_amounts(check_inclusion(reply["inclusion"]["statement"], reply["root"]["statement"]))


async def judged(folder, api, *lines):
    """The report of `cutcard-verify`, with the codes and blames of its errors as `faults`."""
    report = verify(folder, await api.first_public_key(), "".join(json.dumps(line) + "\n" for line in lines))
    return report | {"faults": {(error["code"], error["blame"]) for error in report["errors"]}}


def totals(root):
    return {currency: top["total"] for currency, top in root["statement"]["currencies"].items()}
