"""Rates and corrections that were made after the backup come back with the feed."""

import pytest

from tests.promotions.support import count, fold, race_request, reverse, set_rates
from tests.promotions.test_rate_corrections import CORRECTIONS, correction, reported_usd, standings
from tests.recovery.test_reconciliation import REPLAY


@pytest.mark.parametrize("backup_has_the_wrong_rate", [True, False])
async def test_a_correction_replays(house, api, clock, backup, restored, backup_has_the_wrong_rate):
    race, player = await api.post("/v1/races", race_request(clock)), await api.new_player({"ETH": "1"})
    await fold(player, "0.04", "ETH")
    await reverse(api, await fold(player, "0.02", "ETH"))
    if backup_has_the_wrong_rate:
        await set_rates(api, clock, ETH="250000")
    await count(house)
    file = await backup()
    await set_rates(api, clock, ETH="250000")
    await set_rates(api, clock, ETH="2600")
    await api.post(CORRECTIONS, correction("250000", "25000"))
    await api.post(CORRECTIONS, correction("25000", "2500"))
    feed, history = await api.events(), (await api.get("/v1/rates/history"))["rates"]

    after = await restored(file, player)
    lost = [event for event in feed if event["type"].startswith("rate.")]
    told_twice = [event | {"id": f"evt_again_{index}"} for index, event in enumerate(lost)]
    for event in feed + told_twice:
        assert (await after.post(REPLAY, {"events": [event]}))["failed"] == []
        await count(after.house)
    assert await standings(after, race) == [(player.id, "100")]
    assert await reported_usd(after) == {player.id: "100"}
    assert [
        (each["rate"], each["from"], len(each["corrections"]))
        for each in (await after.get("/v1/rates/history"))["rates"]
    ] == [("2600", history[0]["from"], 0), ("2500", history[1]["from"], 2)]
