"""A hand in the system's own Firefox."""

import time

import pytest

from tests.web.casino import NAMED_SEED, open_casino, player_of, stacking
from tests.web.legibility import flaws_at

pytestmark = pytest.mark.asyncio(loop_scope="session")

SIZES = [(640, 360), (360, 560)]
NAME_SEED = f"() => {{ {NAMED_SEED}; localStorage['next seed'] = '%s'; return true; }}"
DEALERS_CARDS = "() => [...document.querySelectorAll('.row-dealer .card')].map((card) => card.dataset.card)"


async def test_firefox_plays_and_checks_a_hand_on_a_phone_sized_table(firefox, tmp_path, keys_dir):
    async with open_casino(None, tmp_path, keys_dir, demo=True) as casino:
        casino.house.clock.advance(int(time.time() * 1000) - casino.house.clock())
        await firefox.set_viewport_size({"width": 360, "height": 560})
        await firefox.goto(casino.api.url)
        with stacking("Qs Js Ts Qh Jh 9d") as seed:
            await firefox.press("[data-table=three-card] a", "\ue007")  # WebDriver's code for Enter
            await firefox.find(".table[data-phase=betting] .pile .chip")
        assert await flaws_at(firefox, SIZES) == []
        await firefox.evaluate(NAME_SEED % seed)
        await firefox.press("#purse select", "d")
        await firefox.click(".table[data-phase=deciding] .deciding .primary")
        await firefox.find(".table[data-phase=ended] .mark")
        assert await flaws_at(firefox, SIZES) == []

        session = await firefox.evaluate(
            f"() => JSON.parse(localStorage['cutcard.session.{casino.house.id}'])"
        )
        player = player_of(casino, session)
        (played,) = (await player.get("/v1/rounds"))["rounds"]
        assert (played["state"], played["currency"], played["decision"]) == ("settled", "USDT", "play")
        assert await firefox.evaluate(DEALERS_CARDS) == played["cards"]["dealer"] == ["Qh", "Jh", "9d"]
        await firefox.goto("about:blank")
