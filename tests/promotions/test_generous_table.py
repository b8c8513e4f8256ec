"""An operator's table that favours players has a negative theoretical win, wherever that figure goes."""

from fractions import Fraction

import jsonschema
import pytest

from tests.promotions.support import count, reverse

GENEROUS = """
[tables.generous]
like = "three-card"
rules.ante_bonus = { straight_flush = 900, three_of_a_kind = 4, straight = 1 }
"""


@pytest.fixture
def settings(settings, tmp_path):
    path = tmp_path / "tables.toml"
    path.write_text(GENEROUS, encoding="utf-8")
    return settings.model_copy(update={"tables": path})


@pytest.fixture
async def folded(api, clock, player):
    await api.post("/v1/referral/terms", {"basis": "counted", "share": "1"})
    clock.advance(1)
    friend = await api.new_player(referrer=player.referral_code)
    return await friend.act(await friend.bet({"ante": "10"}, "generous"), "fold")


async def test_its_events_fit_their_served_schemas(api, folded):
    await reverse(api, folded)
    served = {entry["type"]: entry for entry in (await api.get("/v1/event-types"))["event_types"]}
    for event_type in ("round.settled", "round.reversed"):
        (event,) = await api.events(event_type)
        assert Fraction(event["data"]["theoretical_win"]) < 0
        jsonschema.validate(event, served[event_type]["json_schema"])


async def test_it_is_reported_and_earns_no_commission(api, house, player, folded):
    await count(house)
    (event,) = await api.events("round.settled")
    (row,) = (await api.get("/v1/reports/turnover"))["rows"]
    assert row["theoretical_win"] == event["data"]["theoretical_win"]
    assert [found["accrued"] for found in (await player.get("/v1/referral"))["commissions"]] == ["0"]
