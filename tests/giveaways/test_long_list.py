"""A day with 100,000 entrants."""

import asyncio
import json

import pytest

from cutcard.promotions.giveaways import totals
from cutcard.promotions.unrounded import to_sortable
from cutcard_verify.command.reading import MAXIMUM_VALUE_CHARACTERS
from tests.giveaways.support import download, finish, of_type, start_giveaway, verdict, view

ENTRANTS = 100_000
# On a busy machine, all of them in one call outlast the store's time limit for a statement.
ROWS_AT_ONCE = 5_000


async def fill(house, draw):
    """Writes players and their totals directly, since playing for each would take minutes."""
    players = [f"plr_{number:020x}" for number in range(ENTRANTS)]
    async with house.transaction(exclusive=True) as transaction:
        for start in range(0, ENTRANTS, ROWS_AT_ONCE):
            some = players[start : start + ROWS_AT_ONCE]
            await transaction.write_many(
                "INSERT INTO players (id, referral_code, time) VALUES (?, ?, 0)",
                [(player, player) for player in some],
            )
            await transaction.write_many(
                "INSERT INTO period_totals (period, player, usd, reached) VALUES (?, ?, ?, 0)",
                [(draw["id"], player, to_sortable(10**36 + 1)) for player in some],
            )
    return players


@pytest.mark.slow
async def test_a_long_list_verifies_and_bets_go_on_while_it_is_made(api, house, clock, player):
    draw = await start_giveaway(api, clock)
    players = await fill(house, draw)
    await totals.sum_long_days(house)
    assert (await view(api, draw))["entrants"] == ENTRANTS
    finishing, stages = asyncio.create_task(finish(house, clock, draw)), set()
    while not finishing.done():
        await player.play({"ante": "1"}, bold=False)
        stages.add(await house.store.value("SELECT COUNT(*) FROM draw_pages"))
        await api.deposit(player, "1")
    await finishing
    assert len(stages) > 2
    lines = await download(api, draw)
    assert max(len(json.dumps(line)) for line in lines) < MAXIMUM_VALUE_CHARACTERS / 10
    assert of_type(lines, "list")[0]["tickets"] == "100000.0000000000000000000000000000001"
    (checked,) = (await verdict(api, draw, "--player", players[-1])).report["draws"]
    assert (checked["entrants"], len(checked["winners"])) == (ENTRANTS, 2)
    assert checked["player"]["tickets"] == "1.000000000000000000000000000000000001"
