"""Draws a frozen list's winners. The seed, the list and the beacon fix them, so a repeat changes nothing."""

import asyncio

from cutcard.base.errors import SetupError
from cutcard.base.logs import log
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.players.protection.exclusions import is_excluded
from cutcard.promotions.giveaways.draws import (
    Signer,
    Stage,
    StoredDraw,
    draws_at,
    end_draw,
    find_draw,
    page_entries,
)
from cutcard.promotions.giveaways.events import DRAW_DRAWN, NamedDrawPlace
from cutcard.promotions.giveaways.relay import fetch_signature
from cutcard.promotions.prizes import award_prize
from cutcard.store.base import Reader, Transaction
from cutcard_verify.draws import beacon
from cutcard_verify.draws.drum import Drum
from cutcard_verify.draws.tickets import parse_tickets
from cutcard_verify.protocol.encoding import digest, format_time, parse_time
from cutcard_verify.protocol.statements import DRAW_RESULT


async def draw_frozen_lists(house: House) -> None:
    for draw in await draws_at(house.store, Stage.FROZEN):
        if house.clock() >= _due(draw) and not (await read_state(house.store)).frozen:
            try:
                await _draw(house, draw)
            except SetupError as error:
                # One draw's missing key file must not hold up those after it.
                log.error("draw.waiting", draw=draw.id, reason=str(error))


def _due(draw: StoredDraw) -> int:
    number = draw.listing["beacon_round"]
    return beacon.round_time(number) if number else parse_time(draw.listing["time"])


async def _draw(house: House, draw: StoredDraw) -> None:
    seed, number = draw.decrypt_seed(house.keys), draw.listing["beacon_round"]
    signature = await fetch_signature(number) if number else None
    if number and signature is None:
        return
    names = await _winning_pseudonyms(house.store, draw, seed, signature)
    async with house.transaction(draw.id) as transaction:
        state, now = await read_state(transaction), house.clock()
        if state.frozen or now < _due(draw) or (await find_draw(transaction, draw.id)).result:
            return
        winners = [await _award(transaction, draw, place, name, now) for place, name in enumerate(names, 1)]
        signer = Signer(house, state, draw.id, now)
        result = signer.statement(
            DRAW_RESULT,
            epoch=format_time(state.epoch),
            list=digest(draw.listing),
            seed=seed,
            beacon_signature=signature,
            winners=[{"pseudonym": each["pseudonym"], "withheld": each["withheld"]} for each in winners],
        )
        end_draw(transaction, draw, Stage.DRAWN, await signer.signed(result))
        DRAW_DRAWN.record(transaction, now, {"draw": draw.id, "giveaway": draw.giveaway, "winners": winners})


async def _winning_pseudonyms(
    reader: Reader, draw: StoredDraw, seed: str, signature: str | None
) -> list[str]:
    rows = await reader.rows("SELECT digest, tickets FROM draw_pages WHERE draw = ?", draw.id)
    shares, pages = {row["digest"]: parse_tickets(row["tickets"]) for row in rows}, draw.listing["pages"]
    drum = Drum(seed, signature, [shares[page] for page in pages])
    for page in drum.spins(len(draw.opening["prizes"])):
        drum.take(await page_entries(reader, draw.id, pages[page]))
        await asyncio.sleep(0)
    return drum.winners


async def _award(
    transaction: Transaction, draw: StoredDraw, place: int, name: str, now: int
) -> NamedDrawPlace:
    """An excluded winner's prize goes to nobody. Passing it on would let exclusions steer the draw."""
    select = "SELECT player FROM draw_entries WHERE draw = ? AND pseudonym = ?"
    player = await transaction.value(select, draw.id, name)
    is_withheld = await is_excluded(transaction, player, now)
    if not is_withheld:
        amount = draw.opening["prizes"][place - 1]
        award_prize(transaction, draw.id, place, player, draw.opening["currency"], amount, now)
    return {"place": place, "player": player, "pseudonym": name, "withheld": is_withheld}
