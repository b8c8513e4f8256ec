"""A giveaway's days, from their opening to their prizes, with no beacon."""

import asyncio
import json

import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.players.protection.exclusions import is_excluded
from cutcard.promotions.giveaways import freezing, series, totals
from cutcard.promotions.giveaways.drawing import draw_frozen_lists
from cutcard.promotions.prizes import pay_prizes
from cutcard.promotions.rates.rates import HOLD_MS
from cutcard_verify.protocol.encoding import format_time, parse_time
from tests.giveaways.support import (
    download,
    enter,
    finish,
    freeze,
    giveaway_request,
    of_type,
    own_part,
    start_giveaway,
    verdict,
    view,
    winners_by_the_manual,
)
from tests.promotions.support import close_account, count, fold, reverse, set_rates
from tests.support.api import refusal
from tests.support.houses import audit_findings


@pytest.fixture
async def draw(api, clock):
    return await start_giveaway(api, clock)


async def exclude(house, player, until):
    async with house.transaction(player.id) as transaction:
        transaction.write(
            "INSERT INTO exclusions (player, kind, until) VALUES (?, 'self_exclusion', ?)", player.id, until
        )


async def winnings(player):
    return (await player.balance("BTC"))["available"]


async def test_a_day_is_drawn_and_paid_as_the_manual_says(api, house, clock, draw):
    players = await enter(api, "9", "100", "20.5")
    await finish(house, clock, draw)
    names = [(await own_part(player, draw))["pseudonym"] for player in players]
    (result,) = of_type(await download(api, draw), "result")
    first, second = winners_by_the_manual(
        zip(names, ["9", "100", "20.5"], strict=True), result["seed"], None, 2
    )
    prizes = {first: "0.5", second: "0.25"}
    assert [await winnings(player) for player in players] == [prizes.get(name, "0") for name in names]
    drawn = await view(api, draw)
    assert (drawn["state"], drawn["entrants"], drawn["tickets"]) == ("drawn", 3, "129.5")
    assert [(each["pseudonym"], each["prize"]) for each in drawn["winners"]] == list(prizes.items())
    checked = await verdict(api, draw, "--player", players[2].id)
    assert (checked.status, checked.warnings) == (0, {"draw-no-beacon": 1})
    assert checked.report["draws"][0]["player"] == {"pseudonym": names[2], "tickets": "20.5"}
    assert "plr_" not in json.dumps([drawn, await download(api, draw)])


async def test_tickets_keep_every_fraction_and_lose_reversed_rounds(api, house, clock, draw):
    await set_rates(api, clock, ETH="0.333333333333333333")
    player, undone = await api.new_player({"ETH": "1"}), await api.new_player()
    await fold(player, "0.010000000000000001", "ETH")
    await reverse(api, await fold(undone, "5"))
    await count(house)
    exact = "0.003333333333333333663333333333333333"
    for _ in ("running", "frozen"):
        seen = await view(api, draw)
        assert (seen["entrants"], seen["tickets"]) == (1, exact)
        assert [(await own_part(each, draw))["tickets"] for each in (player, undone)] == [exact, "0"]
        await freeze(house, clock, draw)


async def test_days_follow_each_other_and_each_is_signed_before_it_begins(api, house, clock, draw, player):
    clock.now = parse_time(draw["end"]) - 1
    await asyncio.gather(*(series.open_coming_days(house) for _ in range(3)))
    following, _ = (await api.get("/v1/draws"))["draws"]
    assert (draw["start"], draw["state"]) == ("2026-03-04T12:00:00.001Z", "running")
    assert (following["start"], following["end"]) == (draw["end"], "2026-03-06T00:00:00.000Z")
    assert following["state"] == "scheduled" and following["seed_hash"] != draw["seed_hash"]
    await fold(player, "3")
    clock.advance(1)
    await fold(player, "4")
    await count(house)
    assert [(await own_part(player, each))["tickets"] for each in (draw, following)] == ["3", "4"]


async def test_after_downtime_the_day_starts_just_after_its_signature(api, house, clock, draw):
    clock.advance(3 * DAY_MS)
    await series.open_coming_days(house)
    newest, _ = (await api.get("/v1/draws"))["draws"]
    assert newest["start"] == format_time(clock.now + 1)
    assert (await verdict(api, newest)).status == 0


@pytest.mark.parametrize("antes", [(), ("5",)])
async def test_prizes_beyond_the_entrants_are_not_awarded(api, house, clock, draw, antes):
    players = await enter(api, *antes)
    await finish(house, clock, draw)
    assert [await winnings(player) for player in players] == ["0.5"] * len(antes)
    assert (await verdict(api, draw)).report["draws"][0]["state"] == "drawn"


async def test_a_round_with_no_rate_holds_the_list_back(api, house, clock, draw):
    await fold(await api.new_player({"ETH": "1"}), "0.01", "ETH")
    await finish(house, clock, draw)
    waiting = await view(api, draw)
    assert (waiting["state"], waiting["waiting_rounds"]) == ("counting", 1)
    await set_rates(api, clock, ETH="2000")
    clock.advance(HOLD_MS)
    await count(house)
    await finish(house, clock, draw)
    assert (await verdict(api, draw)).report["draws"][0]["tickets"] == "20"


async def test_exactly_the_excluded_leave_the_list(api, house, clock, draw):
    players = await enter(api, "1", "2", "4", "8")
    clock.now = parse_time(draw["end"]) + HOUR_MS
    await exclude(house, players[0], clock.now + 1)
    await exclude(house, players[1], clock.now)
    await close_account(house, players[2])
    await finish(house, clock, draw)
    assert [(await own_part(player, draw))["tickets"] for player in players] == ["0", "2", "0", "8"]
    everybody = [*players, await api.new_player()]
    assert [(await own_part(each, draw))["left_out"] for each in everybody] == [
        True,
        False,
        True,
        False,
        False,
    ]
    assert [await is_excluded(house.store, each.id, clock.now) for each in players] == [True, False] * 2
    assert (await view(api, draw))["tickets"] == "10"


async def test_whoever_is_excluded_while_the_list_is_made_leaves_it(api, house, clock, draw, monkeypatch):
    leaving, _ = await enter(api, "1", "2")
    draft_pages = freezing._draft_pages

    async def draft_then_exclude(*arguments):
        draft = await draft_pages(*arguments)
        await close_account(house, leaving)
        return draft

    monkeypatch.setattr(freezing, "_draft_pages", draft_then_exclude)
    await freeze(house, clock, draw)
    assert (await view(api, draw))["state"] == "counting"
    await freeze(house, clock, draw)
    assert of_type(await download(api, draw), "list")[0]["tickets"] == "2"
    assert await house.store.value("SELECT COUNT(*) FROM draw_pages") == 1


async def test_a_winner_excluded_after_the_freeze_is_not_paid_or_replaced(api, house, clock, draw):
    players = await enter(api, "1", "2", "4")
    await freeze(house, clock, draw)
    for player in players:
        await exclude(house, player, clock.now + DAY_MS)
    await finish(house, clock, draw)
    assert [winner["withheld"] for winner in (await view(api, draw))["winners"]] == [True, True]
    assert [await winnings(player) for player in players] == ["0"] * 3
    checked = await verdict(api, draw)
    assert (checked.status, checked.warnings["draw-withheld"]) == (0, 1)


async def test_the_seed_is_nowhere_to_be_read_until_the_draw(api, house, clock, draw):
    await enter(api, "1")
    await freeze(house, clock, draw)
    row = await house.store.row("SELECT * FROM draws")
    before = repr([list(row), await download(api, draw), await api.events(), await view(api, draw)])
    assert (await api.get("/v1/house/keys"))["keys"][1]["used_by"]["draws"] == 1
    await finish(house, clock, draw)
    assert of_type(await download(api, draw), "result")[0]["seed"] not in before
    assert list(await house.store.row("SELECT deck_key, secret FROM draws")) == [None, None]


async def test_nodes_at_once_sign_one_list_of_many_pages_and_pay_once(api, house, clock, draw, monkeypatch):
    for module, name in (
        (freezing, "MOST_PAGE_ENTRIES"),
        (freezing, "_COPIED_AT_ONCE"),
        (totals, "SUMMED_ON_REQUEST"),
    ):
        monkeypatch.setattr(module, name, 2)
    players = await enter(api, *"12345")
    await count(house)
    await totals.sum_long_days(house)
    assert (await view(api, draw))["tickets"] == "15"
    for step in (lambda house: freeze(house, clock, draw), draw_frozen_lists, pay_prizes):
        await asyncio.gather(*(step(house) for _ in range(3)))
    assert sorted([await winnings(player) for player in players]) == ["0", "0", "0", "0.25", "0.5"]
    assert len(of_type(await download(api, draw), "page")) == 3
    assert [event["type"] for event in await api.events("draw.frozen", "draw.drawn")] == [
        "draw.frozen",
        "draw.drawn",
    ]


async def test_a_cancelled_day_has_no_winner_and_the_next_goes_on(api, house, clock, draw):
    (player,) = await enter(api, "5")
    path = f"/v1/draws/{draw['id']}/cancel"
    assert await api.post(path) == await api.post(path)
    await finish(house, clock, draw)
    await series.open_coming_days(house)
    assert [each["state"] for each in (await api.get("/v1/draws"))["draws"]] == ["scheduled", "cancelled"]
    assert (await winnings(player), (await verdict(api, draw)).warnings) == ("0", {"draw-cancelled": 1})


async def test_a_frozen_draw_cannot_be_cancelled(api, house, clock, draw):
    (player,) = await enter(api, "5")
    await freeze(house, clock, draw)
    assert refusal(await api.send("POST", f"/v1/draws/{draw['id']}/cancel")) == (409, "conflict")
    await api.post(f"/v1/giveaways/{draw['giveaway']}/cancel")
    await finish(house, clock, draw)
    assert await winnings(player) == "0.5"


@pytest.mark.parametrize(("act", "today"), [("stop", "drawn"), ("cancel", "cancelled")])
async def test_an_ended_giveaway_opens_no_more_days(api, house, clock, draw, act, today):
    await series.open_coming_days(house)
    path = f"/v1/giveaways/{draw['giveaway']}/{act}"
    assert await api.post(path) == await api.post(path)
    clock.advance(2 * DAY_MS)
    await series.open_coming_days(house)
    await finish(house, clock, draw)
    assert [each["state"] for each in (await api.get("/v1/draws"))["draws"]] == ["cancelled", today]
    assert len(await api.events("giveaway.stopped", "giveaway.cancelled")) == 1


async def test_a_repeated_request_makes_one_giveaway_and_a_bad_one_none(api, clock, player):
    body = giveaway_request(start="2026-03-06")
    made = await api.post("/v1/giveaways", body)
    assert [made] == [await api.post("/v1/giveaways", body)]
    for changed in (body | {"name": "Other"}, giveaway_request(beacon=True)):
        assert refusal(await api.send("POST", "/v1/giveaways", changed)) == (409, "conflict")
    faults = [{"prizes": []}, {"prizes": ["1"] * 101}, {"prizes": ["0.000000001"]}, {"beacon": "yes"}]
    for fault in [*faults, {"start": format_time(clock.now)}, {"start": "9999-12-31"}]:
        assert (
            refusal(await api.send("POST", "/v1/giveaways", giveaway_request(**fault)))[1]
            == "invalid-request"
        )
    assert refusal(await player.send("POST", "/v1/giveaways", body)) == (403, "forbidden")
    assert refusal(await api.send("GET", "/v1/draws/draw_0/file")) == (404, "not-found")
    assert (await api.get("/v1/giveaways"))["giveaways"] == [made]


@pytest.mark.damages_the_store
@pytest.mark.parametrize(
    ("is_drawn", "damage", "finding"),
    [
        (False, "UPDATE draws SET secret = substr(secret, 2)", "The stored seed"),
        (False, "DELETE FROM draw_pages", "a page is missing"),
        (False, "UPDATE period_totals SET usd = '0011'", "differs from its day's totals"),
        (True, "UPDATE draws SET ending = replace(ending, 'false', 'true')", "signature does not verify"),
        (True, "UPDATE prizes SET place = 2", "not those of its signed result"),
    ],
)
async def test_the_audit_finds_a_damaged_draw(api, house, clock, draw, is_drawn, damage, finding):
    await enter(api, "5")
    await (finish if is_drawn else freeze)(house, clock, draw)
    async with house.transaction(exclusive=True) as transaction:
        transaction.write(damage)
    assert finding in " ".join(await audit_findings(house))
