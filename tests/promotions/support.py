"""What the promotions' tests share."""

import asyncio
import secrets

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.promotions.counting import count_batch
from cutcard.promotions.prizes import pay_prizes
from cutcard.promotions.races.races import close_ended_races
from cutcard_verify.protocol.encoding import format_time

DEALER_DOES_NOT_QUALIFY = "Kh 9d 4c Js 8d 3c"


async def count(house):
    while await count_batch(house):
        pass


async def fold(player, ante, currency="USDT", table="three-card"):
    """A round that counts exactly its Ante, whatever the cards. Stack them to know what it returns."""
    return await player.act(await player.bet({"ante": ante}, table, currency), "fold")


async def reverse(api, played):
    return await api.post(f"/v1/rounds/{played['id']}/reverse", {"reason": "malfunction"})


async def set_rates(api, clock, **rates):
    """Also moves the clock to the first moment at which they hold."""
    await api.post("/v1/rates", {"rates": rates})
    clock.advance(1)


def race_request(clock, **members):
    end = format_time(clock.now + HOUR_MS)
    body = {"name": "Hour", "end": end, "currency": "BTC", "prizes": ["0.5", "0.25"]}
    return body | {"reference": secrets.token_hex(8)} | members


async def settle_races(house):
    await count(house)
    await close_ended_races(house)
    await pay_prizes(house)


async def set_frozen(house, is_frozen):
    async with house.transaction(exclusive=True) as transaction:
        transaction.write("UPDATE house SET frozen = ?", int(is_frozen))


async def eventually(ask, pause_s=0.1):
    async with asyncio.timeout(120):
        while not (answer := await ask()):
            await asyncio.sleep(pause_s)
    return answer


async def close_account(house, player):
    async with house.transaction(player.id) as transaction:
        transaction.write("UPDATE players SET state = 'closed' WHERE id = ?", player.id)


async def cool_off_for_a_day(house, player):
    async with house.transaction(player.id) as transaction:
        transaction.write(
            "INSERT INTO exclusions (player, kind, until) VALUES (?, 'cool-off', ?)",
            player.id,
            house.clock() + DAY_MS,
        )
