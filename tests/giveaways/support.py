"""What the giveaways' tests share."""

import json
import secrets
from fractions import Fraction
from hashlib import sha256, sha512
from itertools import count

from cutcard.promotions.closing import CLOCK_SKEW_MS
from cutcard.promotions.giveaways.drawing import draw_frozen_lists
from cutcard.promotions.giveaways.freezing import freeze_ended_draws
from cutcard.promotions.prizes import pay_prizes
from cutcard_verify.protocol.encoding import parse_time
from tests.promotions.support import fold, set_rates
from tests.verifier.running import verify


def giveaway_request(**members):
    body = {"name": "Daily", "currency": "BTC", "prizes": ["0.5", "0.25"], "reference": secrets.token_hex(8)}
    return body | members


async def start_giveaway(api, clock, **members):
    """Gives the first day's draw, which has just begun. One USDT is one ticket."""
    await api.post("/v1/giveaways", giveaway_request(**members))
    await set_rates(api, clock, USDT="1")
    return (await api.get("/v1/draws"))["draws"][0]


async def enter(api, *antes):
    players = [await api.new_player() for _ in antes]
    for player, ante in zip(players, antes, strict=True):
        await fold(player, ante)
    return players


async def freeze(house, clock, draw):
    clock.now = max(clock.now, parse_time(draw["end"]) + CLOCK_SKEW_MS)
    await freeze_ended_draws(house)


async def finish(house, clock, draw):
    await freeze(house, clock, draw)
    await draw_frozen_lists(house)
    await pay_prizes(house)


async def view(api, draw):
    return await api.get(f"/v1/draws/{draw['id']}")


async def own_part(player, draw):
    return next(
        each["you"] for each in (await player.get("/v1/tickets"))["draws"] if each["id"] == draw["id"]
    )


async def download(api, draw):
    reply = await api.with_key(None).send("GET", f"/v1/draws/{draw['id']}/file")
    assert reply.status_code == 200, reply.text
    return [json.loads(line) for line in reply.text.splitlines()]


async def verdict(api, draw, *options, saved=()):
    lines = [*saved, *await download(api, draw)]
    return verify(lines, *options, pem=(await api.first_public_key()).encode())


def of_type(lines, name):
    return [line["statement"] for line in lines if line["statement"]["type"] == f"cutcard.draw-{name}.v1"]


def winners_by_the_manual(entries, seed, signature, prizes):
    """Written from docs/draws.md, sharing no code with the house."""
    left = {name: int(Fraction(tickets) * 10**36) for name, tickets in sorted(entries)}
    randomness = sha256(bytes.fromhex(signature)).hexdigest() if signature else ""
    winners = []
    for place in range(1, min(prizes, len(left)) + 1):
        total = sum(left.values())
        for attempt in count():
            number = int(sha512(f"{seed}:{randomness}:{place}:{attempt}".encode()).hexdigest(), 16)
            if number < 2**512 // total * total:
                break
        number %= total
        for name, shares in left.items():
            if (number := number - shares) < 0:
                winners.append(name)
                break
        del left[winners[-1]]
    return winners
