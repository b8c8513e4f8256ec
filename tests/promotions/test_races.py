"""The Bet Race."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.dealer.actions import Action, act
from cutcard.promotions.closing import CLOCK_SKEW_MS
from cutcard.promotions.prizes import pay_prizes
from cutcard.promotions.races import races
from cutcard.promotions.rates.rates import HOLD_MS
from cutcard_verify.protocol.encoding import format_time
from tests.promotions.support import (
    DEALER_DOES_NOT_QUALIFY,
    close_account,
    cool_off_for_a_day,
    count,
    fold,
    race_request,
    reverse,
    set_frozen,
    set_rates,
    settle_races,
)
from tests.support.api import refusal
from tests.support.houses import audit_findings


@pytest.fixture
async def race(api, clock):
    """The path of a race that runs for an hour from now."""
    await set_rates(api, clock, USDT="1")
    return f"/v1/races/{(await api.post('/v1/races', race_request(clock)))['id']}"


async def standings(api, house, race):
    await count(house)
    return [
        (each["player"], each["counted_usd"]) for each in (await api.get(f"{race}/standings"))["standings"]
    ]


async def finish(house, clock):
    clock.advance(HOUR_MS + CLOCK_SKEW_MS)
    await settle_races(house)


async def test_the_leaders_are_paid_by_the_prize_table(api, house, clock, race):
    players = [await api.new_player() for _ in range(3)]
    for player, ante in zip(players, ["9", "100", "20"], strict=True):
        await fold(player, ante)
    await finish(house, clock)
    assert [(await player.balance("BTC"))["available"] for player in players] == ["0", "0.5", "0.25"]
    (prize,) = (await players[2].get("/v1/winnings"))["prizes"]
    assert (prize["kind"], prize["place"], prize["paid"]) == ("race", 2, format_time(clock.now))
    assert (await players[0].get("/v1/winnings"))["prizes"] == []
    assert (await api.events("race.closed"))[0]["data"]["winners"] == [players[1].id, players[2].id]


async def test_a_player_sees_their_own_rank_and_only_pseudonyms(api, house, race):
    players = [await api.new_player(name="Alice") for _ in range(4)]
    for player, ante in zip(players, ["30", "20", "10"], strict=False):
        await fold(player, ante)
    await count(house)
    board = await players[2].get(f"{race}/leaderboard", limit=1)
    assert [
        (each["rank"], each["counted_usd"], each["prize"]) for each in [*board["leaders"], board["you"]]
    ] == [
        (1, "30", "0.5"),
        (3, "10", None),
    ]
    assert board["players"] == 3
    assert "ply_" not in str(board) and "Alice" not in str(board)
    assert (await players[3].get(f"{race}/leaderboard"))["you"] is None
    assert refusal(await players[0].send("GET", f"{race}/standings")) == (403, "forbidden")
    first = await api.get(f"{race}/standings", limit=2)
    second = await api.get(f"{race}/standings", limit=2, cursor=first["next"])
    assert (second["standings"], second["next"]) == ([{"player": players[2].id, **board["you"]}], None)


async def test_a_play_bet_that_came_back_does_not_count(api, house, player, stack, race):
    await stack(player, DEALER_DOES_NOT_QUALIFY)
    await player.act(await player.bet({"ante": "100"}), "play")
    assert await standings(api, house, race) == [(player.id, "100")]


async def test_one_wei_decides_a_race(api, house, clock, race):
    await set_rates(api, clock, ETH="0.000000000000000001")
    first, second = [await api.new_player({"ETH": "10", "USDT": "1000"}) for _ in range(2)]
    for player, ante in ((first, "1"), (second, "1.000000000000000001")):
        await fold(player, "450")
        await fold(player, ante, "ETH")
        clock.advance(1)
    assert await standings(api, house, race) == [
        (second.id, "450.000000000000000001000000000000000001"),
        (first.id, "450.000000000000000001"),
    ]


async def test_a_tie_goes_to_who_got_there_first_whatever_did_not_count_later(api, house, clock, stack, race):
    late, early = sorted([await api.new_player() for _ in range(2)], key=lambda player: player.id)
    for player in (early, late):
        await fold(player, "10")
        clock.advance(1)
    await stack(early, "5c 6d", "red-dog")
    await early.bet({"ante": "10"}, "red-dog")
    clock.advance(1)
    extra = await fold(early, "5")
    await count(house)
    await reverse(api, extra)
    assert await standings(api, house, race) == [(early.id, "10"), (late.id, "10")]
    assert (await late.get(f"{race}/leaderboard", limit=1))["you"]["rank"] == 2


async def test_a_late_rate_does_not_cost_a_tie(api, house, clock, race):
    early, late = await api.new_player({"TRX": "100"}), await api.new_player()
    await fold(early, "20", "TRX")
    clock.advance(1)
    await fold(late, "10")
    await finish(house, clock)
    assert [(await api.get(race))[name] for name in ("state", "waiting_rounds")] == ["counting", 1]
    await set_rates(api, clock, TRX="0.5")
    clock.advance(HOLD_MS)
    await settle_races(house)
    assert await standings(api, house, race) == [(early.id, "10"), (late.id, "10")]
    assert (await early.balance("BTC"))["available"] == "0.5"


async def test_a_race_is_half_open_by_settlement_time(api, house, clock, player):
    await set_rates(api, clock, USDT="1")
    start, end = clock.now + 1000, clock.now + HOUR_MS
    made = await api.post("/v1/races", race_request(clock, start=format_time(start)))
    assert made["state"] == "scheduled"
    for settled, ante in ((start - 1, "1"), (start, "2"), (end - 1, "4"), (end, "8")):
        dealt = await player.bet({"ante": ante})
        clock.now = settled
        await player.act(dealt, "fold")
    assert await standings(api, house, f"/v1/races/{made['id']}") == [(player.id, "6")]


async def test_a_race_closes_only_after_the_allowance_for_slow_clocks(api, house, clock, race):
    clock.advance(HOUR_MS + CLOCK_SKEW_MS - 1)
    await settle_races(house)
    assert (await api.get(race))["state"] == "counting"
    clock.advance(1)
    await settle_races(house)
    assert (await api.get(race))["state"] == "closed"


async def test_closing_waits_for_a_round_that_has_not_committed(api, house, clock, player, race, monkeypatch):
    dealt = await player.bet({"ante": "10"})
    has_settled, may_commit = asyncio.Event(), asyncio.Event()
    open_transaction = house.store.transaction

    @asynccontextmanager
    async def slow_to_commit(*locks, **options):
        async with open_transaction(*locks, **options) as transaction:
            yield transaction
            if not has_settled.is_set():
                has_settled.set()
                await may_commit.wait()

    monkeypatch.setattr(house.store, "transaction", slow_to_commit)
    folding = asyncio.create_task(act(house, player.id, dealt["id"], Action("fold")))
    await has_settled.wait()
    clock.advance(HOUR_MS + CLOCK_SKEW_MS)
    closing = asyncio.create_task(races.close_ended_races(house))
    await asyncio.wait([closing], timeout=0.5)
    may_commit.set()
    await asyncio.gather(folding, closing)
    assert (await api.events("race.closed"))[0]["data"]["winners"] == [player.id]


async def test_a_reversal_subtracts_until_the_race_is_closed(api, house, clock, player, race):
    other = await api.new_player()
    kept = await fold(player, "10")
    await reverse(api, await fold(other, "50"))
    await finish(house, clock)
    await reverse(api, kept)
    assert await standings(api, house, race) == [(player.id, "10")]
    assert [prize["player"] for prize in (await api.get("/v1/prizes"))["prizes"]] == [player.id]


@pytest.mark.parametrize("exclude", [close_account, cool_off_for_a_day])
async def test_an_excluded_player_is_passed_over_and_the_next_moves_up(api, house, clock, race, exclude):
    players = [await api.new_player() for _ in range(3)]
    for player, ante in zip(players, ["30", "20", "10"], strict=True):
        await fold(player, ante)
    await exclude(house, players[0])
    await finish(house, clock)
    board = await players[1].get(f"{race}/leaderboard")
    assert [each["prize"] for each in board["leaders"]] == [None, "0.5", "0.25"]
    assert [(await player.balance("BTC"))["available"] for player in players] == ["0", "0.5", "0.25"]


async def test_closing_and_paying_wait_while_the_house_is_frozen(api, house, clock, player, race):
    await fold(player, "10")
    await set_frozen(house, True)
    await finish(house, clock)
    assert (await api.get(race))["state"] == "counting"
    await set_frozen(house, False)
    await races.close_ended_races(house)
    await set_frozen(house, True)
    await pay_prizes(house)
    assert [prize["paid"] for prize in (await player.get("/v1/winnings"))["prizes"]] == [None]
    await set_frozen(house, False)
    await pay_prizes(house)
    assert (await player.balance("BTC"))["available"] == "0.5"


async def test_a_cancelled_race_pays_nobody(api, house, clock, player, race):
    await fold(player, "10")
    await count(house)
    assert await api.post(f"{race}/cancel") == await api.post(f"{race}/cancel")
    await finish(house, clock)
    assert (await player.get(f"{race}/leaderboard"))["you"]["prize"] is None
    assert [each["state"] for each in (await player.get("/v1/races"))["races"]] == ["cancelled"]
    assert (await player.get("/v1/races", state="open"))["races"] == []
    assert len(await api.events("race.cancelled", "race.closed", "prize.paid")) == 1


async def test_a_closed_race_cannot_be_cancelled(api, house, clock, race):
    await finish(house, clock)
    assert refusal(await api.send("POST", f"{race}/cancel")) == (409, "conflict")
    assert refusal(await api.send("POST", "/v1/races/race_0/cancel")) == (404, "not-found")


async def test_a_reference_names_one_race(api, clock):
    request = race_request(clock)
    made = await asyncio.gather(*(api.post("/v1/races", request) for _ in range(4)))
    clock.advance(DAY_MS)
    made.append(await api.post("/v1/races", request | {"currency": "btc", "prizes": ["0.50", "0.25"]}))
    assert len({race["id"] for race in made}) == 1
    assert refusal(await api.send("POST", "/v1/races", request | {"prizes": ["1"]})) == (409, "conflict")


async def test_a_race_never_starts_at_or_before_a_counted_round(api, house, clock, player):
    await fold(player, "10")
    await count(house)
    reply = await api.send("POST", "/v1/races", race_request(clock, start=format_time(clock.now)))
    assert refusal(reply) == (422, "invalid-request")
    assert (await api.post("/v1/races", race_request(clock)))["start"] == format_time(clock.now + 1)


async def test_a_race_that_cannot_be_run_is_refused_by_its_member(api, clock, monkeypatch):
    for member, value in [
        ("start", format_time(clock.now - 1)),
        ("start", format_time(clock.now + HOUR_MS)),
        ("start", "9999-12-31T23:59:59-23:00"),
        ("end", format_time(clock.now)),
        ("end", "9999-12-31T23:59:59-23:00"),
        ("prizes", []),
        ("prizes", ["0"]),
        ("prizes", ["0.000000001"]),
        ("prizes", ["1"] * 1001),
    ]:
        reply = await api.send("POST", "/v1/races", race_request(clock, **{member: value}))
        assert refusal(reply) == (422, "invalid-request")
        assert reply.json()["detail"].startswith(member)
    monkeypatch.setattr(races, "MOST_OPEN_RACES", 1)
    await api.post("/v1/races", race_request(clock))
    assert refusal(await api.send("POST", "/v1/races", race_request(clock))) == (409, "conflict")


@pytest.mark.damages_the_store
async def test_the_ledger_refuses_to_pay_a_prize_twice(house, clock, player, race):
    await fold(player, "10")
    await finish(house, clock)
    async with house.transaction() as transaction:
        transaction.write("UPDATE prizes SET paid = NULL")
    with pytest.raises(Exception, match=r"(?i)unique"):
        await pay_prizes(house)
    assert (await player.balance("BTC"))["available"] == "0.5"
    (finding,) = await audit_findings(house)
    assert "prz_" in finding
