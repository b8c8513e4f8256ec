"""Wager, loss and deposit limits. The clock starts at noon on Wednesday 4 March 2026."""

import pytest

from cutcard.base.clock import DAY_MS
from cutcard.players.protection import counting
from cutcard.players.protection.periods import period_days
from cutcard_verify.protocol.encoding import format_time, parse_time
from tests.cashier.steps import take_steps, withdraw
from tests.protection.steps import LOSING, WINNING, fold, limit, try_limit, usage
from tests.support.api import ok, refusal

REFUSED = (409, "player-limit")


async def test_the_held_play_bet_counts_until_a_fold_releases_it(player):
    await limit(player, "wager", "20")
    assert refusal(await player.try_bet({"ante": "10", "pair_plus": "0.01"})) == REFUSED
    dealt = await player.bet({"ante": "10"})
    assert refusal(await player.try_bet({"ante": "0.01"}, "red-dog")) == REFUSED
    assert await player.bet({"ante": "10"}, deck_hash=dealt["deck_hash"]) == dealt
    await player.act(dealt, "fold")
    assert await usage(player) == {("wager", "day"): "10"}


async def test_a_loss_is_net_and_counts_unfinished_stakes_as_lost(player, stack):
    await limit(player, "loss", "20")
    await stack(player, WINNING)
    dealt = await player.bet({"ante": "10"})
    assert await usage(player) == {("loss", "day"): "20"}
    await player.act(dealt, "play")
    await stack(player, LOSING)
    assert refusal(await player.try_bet({"ante": "20.000001"})) == REFUSED
    await player.act(await player.bet({"ante": "20"}), "play")
    assert refusal(await player.try_bet({"ante": "0.01"})) == REFUSED


async def test_a_raise_counts_and_a_refused_one_leaves_the_call_open(player, stack):
    await limit(player, "wager", "15")
    await stack(player, "2h Kd 7c", "red-dog")
    dealt = await player.bet({"ante": "10"}, "red-dog")
    assert refusal(await player.try_act(dealt, "raise", amount="5.000001")) == REFUSED
    await limit(player, "wager", "0")
    assert (await player.act(dealt, "call"))["state"] == "settled"


async def test_a_new_limit_counts_what_its_period_already_holds(player, clock, monkeypatch):
    monkeypatch.setattr(counting, "BATCH", 2)
    for day, ante in (("03-04", "64"), ("03-29", "32"), ("03-30", "1"), ("04-01", "2"), ("04-02", "4")):
        clock.now = parse_time(f"2026-{day}T13:00:00.000Z")
        await fold(player, ante)
    await fold(player, "8")
    for period in ("day", "week", "month"):
        await limit(player, "wager", "100", period)
    assert await usage(player) == {("wager", "day"): "12", ("wager", "week"): "15", ("wager", "month"): "14"}


@pytest.mark.parametrize(("period", "end"), [("day", "03-05"), ("week", "03-09"), ("month", "04-01")])
async def test_a_period_ends_at_midnight_and_no_sooner(api, player, stack, clock, period, end):
    await limit(player, "deposit", "1000", period)
    await limit(player, "loss", "20", period)
    await stack(player, LOSING)
    await fold(player, "10")
    clock.now = parse_time(f"2026-{end}T00:00:00.000Z") - 1
    assert refusal(await player.try_bet({"ante": "10"})) == REFUSED
    assert (await api.deposit(player, "1"))["withdraw_only"]
    clock.advance(1)
    await player.bet({"ante": "10"})
    assert not (await api.deposit(player, "1000"))["withdraw_only"]


@pytest.mark.parametrize(("day", "end"), [("2028-02-29", "2028-03-01"), ("2026-12-31", "2027-01-01")])
def test_a_month_ends_on_the_first_of_the_next(day, end):
    days = period_days("month", parse_time(f"{day}T23:59:59.999Z"))
    assert [format_time(each * DAY_MS)[:10] for each in (days.start, days.stop)] == [f"{day[:8]}01", end]


async def test_voids_and_reversals_undo_their_rounds_on_the_day_that_those_counted(api, player, stack, clock):
    await limit(player, "wager", "100")
    await limit(player, "wager", "100", "week")
    yesterdays = await fold(player, "7")
    clock.advance(DAY_MS)
    await fold(player, "1")
    await stack(player, "5h 6d", "red-dog")
    pushed, dealt = await player.bet({"ante": "3"}, "red-dog"), await player.bet({"ante": "10"})
    assert await usage(player) == {("wager", "day"): "24", ("wager", "week"): "31"}
    for ended, step in ((dealt, "void"), (pushed, "reverse"), (yesterdays, "reverse")):
        await api.post(f"/v1/rounds/{ended['id']}/{step}", {"reason": "Fault."})
    assert await usage(player) == {("wager", "day"): "1", ("wager", "week"): "1"}


@pytest.mark.parametrize("looser", ["100", None])
async def test_loosening_takes_a_day_which_a_repeat_does_not_restart(api, player, clock, looser):
    await limit(player, "wager", "10")
    await limit(player, "wager", looser)
    clock.advance(DAY_MS - 1)
    (waiting,) = await limit(player, "wager", looser)
    assert waiting["pending"] == {"amount": looser, "effective": "2026-03-05T12:00:00.000Z"}
    assert refusal(await player.try_bet({"ante": "50"})) == REFUSED
    clock.advance(1)
    await player.bet({"ante": "50"})
    assert [event["data"]["pending"] for event in await api.events("limit.changed")] == [
        None,
        waiting["pending"],
    ]


async def test_asking_for_more_restarts_the_wait_and_tightening_ends_it(player, clock):
    await limit(player, "loss", "10")
    await limit(player, "loss", "11")
    clock.advance(DAY_MS - 1)
    (waiting,) = await limit(player, "loss", "500")
    assert waiting["pending"]["effective"] == format_time(clock.now + DAY_MS)
    (tightened,) = await limit(player, "loss", "9")
    assert (tightened["amount"], tightened["pending"]) == ("9", None)


async def test_neither_player_nor_operator_loosens_the_others_limit(api, player, clock):
    theirs = f"/v1/players/{player.id}/limits"
    await limit(api, "wager", "10", path=theirs)
    await limit(player, "loss", "10")
    await limit(player, "wager", None)
    await limit(api, "loss", None, path=theirs)
    clock.advance(DAY_MS)
    assert set(await usage(player)) == {("wager", "day"), ("loss", "day")}


async def test_a_bots_key_tightens_and_never_loosens(api, player):
    bot = api.with_key((await player.post("/v1/me/keys", {"scopes": ["read", "play"]}))["api_key"])
    await limit(bot, "loss", "10")
    await bot.post("/v1/pace", {"seconds": 5})
    for amount in ("11", None):
        assert refusal(await try_limit(bot, "loss", amount)) == (403, "forbidden")
    assert refusal(await bot.send("POST", "/v1/pace", {"seconds": 4})) == (403, "forbidden")


async def test_a_deposit_past_the_limit_never_becomes_money_to_bet(api):
    player = await api.new_player({"USDT": "10"})
    await limit(player, "deposit", "15")
    late = await api.deposit(player, "100")
    before = {"available": "10", "held": "0", "withdraw_only": "100"}
    assert await player.balance() == before
    assert refusal(await player.try_bet({"ante": "6"})) == (409, "insufficient-funds")

    withdrawal = await withdraw(player, "104")
    assert await player.balance() == {"available": "6", "held": "104"}
    await take_steps(player, withdrawal, "cancel")
    assert await player.balance() == before

    await take_steps(api, await withdraw(player, "3"), "approve", "claim", "sent")
    undone = ok(await api.send("POST", f"/v1/deposits/{late['id']}/reverse", {"reason": "Orphaned."}))
    assert (undone["shortfall"], await player.balance()) == ("0", {"available": "7", "held": "0"})
    assert not (await api.deposit(player, "5"))["withdraw_only"]
