"""Fetches a player's statement and evidence."""

import json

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


def type_of(line):
    return line.get("statement", line)["type"]


def kinds(lines):
    """Such as `entry`, for each line."""
    return [type_of(line).split(".")[1] for line in lines]


def entries_in(lines):
    return [line for line in lines if type_of(line) == ENTRY]
