"""Fetches a player's statement and evidence."""

import asyncio
import json

from cutcard.cashier.deposits.deposits import credit_deposit
from cutcard_verify.protocol.encoding import COIN
from cutcard_verify.protocol.statements import ENTRY


async def statement_of(player):
    return (await player.get("/v1/statement"))["statement"]


async def evidence_of(player, earlier=None, **query):
    """Its lines. `earlier` is a signed statement to go on from."""
    if earlier:
        query |= {"after": earlier["statement"]["number"], "head": earlier["statement"]["head"]}
    reply = await player.send("GET", "/v1/evidence", **query)
    assert (reply.status_code, reply.headers["content-type"]) == (200, "application/x-ndjson"), reply.text
    return [json.loads(line) for line in reply.content.splitlines()]


async def credit_many_times(house, player, times):
    references = [f"{player.id} {number}" for number in range(times)]
    await asyncio.gather(*(credit_deposit(house, player.id, "USDT", COIN, each) for each in references))


def type_of(line):
    return line.get("statement", line)["type"]


def kinds(lines):
    """Such as `entry`, for each line."""
    return [type_of(line).split(".")[1] for line in lines]


def entries_in(lines):
    return [line for line in lines if type_of(line) == ENTRY]
