"""A rate's effect is shown before it is set, and a wrong one can be corrected."""

import asyncio
import json
import os
import pty
import random
import subprocess
from fractions import Fraction

import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS, system_clock
from cutcard.promotions import counting
from cutcard.promotions.closing import CLOCK_SKEW_MS
from cutcard.promotions.races.races import close_ended_races
from cutcard.promotions.rates.rates import HOLD_MS
from cutcard_verify.protocol.encoding import format_time
from tests.giveaways.support import finish, own_part, start_giveaway, verdict, view
from tests.promotions.recomputation import Recomputation, read_export
from tests.promotions.support import count, eventually, fold, race_request, reverse, set_rates, settle_races
from tests.support.api import Api, refusal
from tests.support.processes import COMMANDS, environment

CORRECTIONS = "/v1/rates/corrections"
FIRST = "1970-01-01T00:00:00.000Z"


def correction(wrong, rate, currency="ETH", start=None):
    return {"currency": currency, "wrong": wrong, "rate": rate, "from": start, "reason": "a typo"}


async def standings(api, race):
    page = await api.get(f"/v1/races/{race['id']}/standings")
    return [(each["player"], each["counted_usd"]) for each in page["standings"]]


async def reported_usd(api):
    rows = (await api.get("/v1/reports/turnover", by="player"))["rows"]
    return {row["player"]: row["counted_usd"] for row in rows}


async def test_a_hundred_dollars_counted_as_ten_thousand_does_not_win(api, house, clock, player):
    draw = await start_giveaway(api, clock, currency="LTC")
    race = await api.post("/v1/races", race_request(clock, prizes=["1"]))
    small = await api.new_player({"ETH": "1"})
    await fold(small, "0.04", "ETH")
    await fold(player, "100")
    await fold(player, "50")
    await count(house)
    (preview,) = (await api.post("/v1/rates/preview", {"rates": {"ETH": "250000"}}))["rates"]
    assert preview == {
        **{"currency": "ETH", "rate": "250000", "last": None, "unusual": True},
        **{"waiting_rounds": 1, "waiting_counted": "0.04", "waiting_usd": "10000", "ended_periods": []},
    }
    await set_rates(api, clock, ETH="250000")
    await set_rates(api, clock, ETH="2500")
    await count(house)
    assert await standings(api, race) == [(small.id, "10000"), (player.id, "150")]

    corrected = await api.post(CORRECTIONS, correction("250000", "2500"))
    assert await api.post(CORRECTIONS, correction("250000.0", "2500", "eth", FIRST)) == corrected
    assert (await api.get("/v1/promotions/status"))["events_behind"] > 1
    clock.advance(HOUR_MS + CLOCK_SKEW_MS)
    await close_ended_races(house)
    await finish(house, clock, draw)
    assert await standings(api, race) == [(player.id, "150"), (small.id, "100")]
    assert await reported_usd(api) == {player.id: "150", small.id: "100"}
    assert [(await each.balance("BTC"))["available"] for each in (player, small)] == ["1", "0"]
    assert ((await own_part(small, draw))["tickets"], (await view(api, draw))["tickets"]) == ("100", "250")

    history = (await api.get("/v1/rates/history", currency="ETH"))["rates"]
    assert [(each["rate"], len(each["corrections"])) for each in history] == [("2500", 0), ("2500", 1)]
    assert (history[1], corrected["corrections"][0]["wrong"]) == (corrected, "250000")
    (event,) = await api.events("rate.corrected")
    assert event["data"] == correction("250000", "2500", start=FIRST)
    acts = await house.store.rows("SELECT action FROM operator_acts WHERE action LIKE '%rate%'")
    assert [row["action"] for row in acts] == ["set_rates"] * 3 + ["correct_rate"]


async def test_an_ended_race_leaves_time_to_correct_the_rate_that_it_waited_for(api, house, clock, player):
    await set_rates(api, clock, USDT="1")
    race = await api.post("/v1/races", race_request(clock, prizes=["1"]))
    small = await api.new_player({"ETH": "1"})
    await fold(small, "0.02", "ETH")
    await fold(player, "100")
    clock.advance(HOUR_MS + CLOCK_SKEW_MS)
    await settle_races(house)
    previews = (await api.post("/v1/rates/preview", {"rates": {"ETH": "250000", "LTC": "75"}}))["rates"]
    assert [each["ended_periods"] for each in previews] == [[race["id"]], []]

    await api.post("/v1/rates", {"rates": {"ETH": "250000"}})
    clock.advance(HOLD_MS - 1)
    await settle_races(house)
    assert await standings(api, race) == [(small.id, "5000"), (player.id, "100")]
    assert await api.events("race.closed") == []
    await api.post(CORRECTIONS, correction("250000", "2500"))
    clock.advance(1)
    await settle_races(house)
    assert [(await each.balance("BTC"))["available"] for each in (player, small)] == ["1", "0"]


async def test_closed_periods_stand_while_the_report_is_corrected(api, house, clock, player):
    draw = await start_giveaway(api, clock, currency="LTC")
    race = await api.post("/v1/races", race_request(clock))
    longer = await api.post("/v1/races", race_request(clock, end=format_time(clock.now + 2 * DAY_MS)))
    await fold(player, "10")
    await finish(house, clock, draw)
    await settle_races(house)
    await api.post(CORRECTIONS, correction("1", "3", "USDT"))
    await count(house)
    assert await standings(api, race) == [(player.id, "10")]
    assert (await own_part(player, draw))["tickets"] == "10"
    assert await standings(api, longer) == [(player.id, "30")]
    assert await reported_usd(api) == {player.id: "30"}
    assert (await player.balance("BTC"))["available"] == "0.5"


@pytest.mark.parametrize("seed", [1, 2])
async def test_any_mix_of_corrections_and_reversals_equals_a_recomputation(
    api, house, clock, monkeypatch, seed
):
    """Batches are tiny and few are run, so corrections meet backlogs and each other half done."""
    monkeypatch.setattr(counting, "BATCH_EVENTS", 4)
    chance, currencies = random.Random(seed), ("USDT", "UNI")
    await api.post("/v1/referral/terms", {"basis": "counted", "share": "0.01"})
    clock.advance(1)
    race, referrer = await api.post("/v1/races", race_request(clock)), await api.new_player()
    funds = dict.fromkeys(currencies, "1000")
    players = [await api.new_player(funds, referrer=referrer.referral_code) for _ in range(3)]
    standing, rates = [], []  # The test's own record of the right rates, newest first.

    async def new_rate(currency, rate):
        start = format_time(clock.now + 1) if any(each["currency"] == currency for each in rates) else FIRST
        await set_rates(api, clock, **{currency: rate})
        rates.insert(0, {"currency": currency, "rate": rate, "from": start})

    for step, number in enumerate(chance.sample(range(1, 10**6), 70)):
        clock.advance(1)
        roll, currency, rate = chance.random(), chance.choice(currencies), f"{number}.7"
        if roll < 0.4 or step < 8:
            standing.append(await fold(chance.choice(players), chance.choice("123"), currency))
        elif roll < 0.6 and standing:
            await reverse(api, standing.pop(chance.randrange(len(standing))))
        elif roll < 0.7 or not rates:
            await new_rate(currency, rate)
        else:
            wrong = chance.choice(rates)
            body = correction(wrong["rate"], rate, wrong["currency"])
            await asyncio.gather(counting.count_batch(house), *(api.post(CORRECTIONS, body) for _ in "ab"))
            wrong["rate"] = rate
        await asyncio.gather(*(counting.count_batch(house) for _ in range(chance.choice((0, 1, 2, 9)))))
    for currency in currencies:
        await new_rate(currency, "0.5")
    await asyncio.gather(count(house), count(house))

    history = (await api.get("/v1/rates/history"))["rates"]
    assert [{name: each[name] for name in rates[0]} for each in history] == rates
    rounds = [played for player in players for played in read_export(await player.export())]
    terms = (await api.get("/v1/referral/terms"))["terms"]
    right = Recomputation(rounds, rates, terms, {player.id: referrer.id for player in players})
    ranks = [(player, Fraction(usd)) for player, usd in await standings(api, race)]
    assert ranks == right.standings(race["start"], race["end"])
    rows = (await api.get("/v1/reports/turnover"))["rows"]
    assert {
        (row["day"], row["player"], row["table"], row["currency"]): Fraction(row["counted_usd"])
        for row in rows
    } == {key: row["counted_usd"] for key, row in right.report().items()}
    commissions = (await referrer.get("/v1/referral"))["commissions"]
    accrued = {(each["player"], each["currency"]): Fraction(each["accrued"]) for each in commissions}
    assert {key: amount for key, amount in accrued.items() if amount} == right.commissions()


async def test_a_correction_names_one_rate_and_a_late_repeat_undoes_nothing(api, clock, player):
    for rate in ("5", "6", "5"):
        await set_rates(api, clock, ETH=rate)
    for body, member in (
        (correction("5", "7"), "from"),
        (correction("8", "7"), "wrong"),
        (correction("6", "7", start=FIRST), "wrong"),
        (correction("5", "7", "BTC"), "wrong"),
    ):
        reply = await api.send("POST", CORRECTIONS, body)
        assert (refusal(reply), reply.json()["detail"].split(":")[0]) == ((409, "conflict"), member)
    for body in (correction("6", "6"), correction("6", "0"), correction("6", "7") | {"reason": " "}):
        assert refusal(await api.send("POST", CORRECTIONS, body)) == (422, "invalid-request")
    assert refusal(await player.send("POST", CORRECTIONS, correction("6", "7"))) == (403, "forbidden")
    for wrong, rate in (("6", "7"), ("7", "8"), ("6", "7")):
        corrected = await api.post(CORRECTIONS, correction(wrong, rate))
    assert (corrected["rate"], len(corrected["corrections"])) == ("8", 2)
    assert refusal(await api.send("POST", CORRECTIONS, correction("6", "9"))) == (409, "conflict")
    newest = await api.post(CORRECTIONS, correction("5", "10", start=format_time(clock.now)))
    assert (await api.get("/v1/rates"))["rates"] == [newest]
    for rate, is_unusual in (("12", False), ("12.01", True), ("8", False), ("7.99", True)):
        (preview,) = (await api.post("/v1/rates/preview", {"rates": {"ETH": rate}}))["rates"]
        assert (preview["unusual"], preview["last"]["rate"]) == (is_unusual, "10")


async def test_the_largest_rate_gives_tickets_that_verify(api, house, clock, player):
    draw = await start_giveaway(api, clock)
    await fold(player, "100")
    await api.post(CORRECTIONS, correction("1", "9" * 18 + "." + "9" * 18, "USDT"))
    await finish(house, clock, draw)
    assert (await view(api, draw))["tickets"] == "9" * 20 + "." + "9" * 16
    assert (await verdict(api, draw)).status == 0


def at_a_terminal(node, answer, *arguments):
    """Gives the exit status, and what was written to standard error."""
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    try:
        result = subprocess.run(
            [COMMANDS / "cutcard", *arguments],
            env=environment(**node.settings, url=node.url),
            **{"stdin": terminal, "stdout": terminal, "stderr": subprocess.PIPE},
            text=True,
            timeout=120,
        )
    finally:
        os.close(keyboard)
        os.close(terminal)
    return result.returncode, result.stderr


async def test_the_commands_show_the_effect_and_ask_only_at_a_terminal(new_node):
    node, end = new_node().start(), format_time(system_clock() + DAY_MS)
    for command in (f"races create Day USDT 5 --end {end}", "giveaways create Day USDT 5"):
        created = node.run(*command.split(), "--reference", "one")
        assert json.loads(created.stdout)["name"] == "Day"
        assert "no USD rate for ETH, BTC" in created.stderr
    async with Api(node.url) as api:
        player = await api.new_player({"ETH": "1"})
        await fold(player, "0.04", "ETH")
        await eventually(lambda: reported_usd(api))
        effect = "Rounds waiting: 1. Their 0.04 ETH would count as $10000."
        status, shown = at_a_terminal(node, b"n\n", "rates", "set", "ETH=250000")
        assert (status, effect in shown, (await api.get("/v1/rates"))["rates"]) == (1, True, [])
        scripted = node.run("rates", "set", "ETH=250000", stdin="")
        assert effect in scripted.stderr
        assert json.loads(scripted.stdout) == await api.get("/v1/rates")
        status, shown = at_a_terminal(node, b"n\n", "rates", "set", "ETH=2500", "--yes")
        assert (status, "would count as $2500 from now on, not $250000" in shown) == (0, True)
        mend_the_old_rate = shown.partition("run: cutcard ")[2].split()
        status, shown = at_a_terminal(node, b"n\n", *mend_the_old_rate)
        assert (status, "counts at $250000 would count at $2500" in shown) == (1, True)
        assert await api.events("rate.corrected") == []
        assert node.run(*mend_the_old_rate).returncode == 0

        typo = node.run("rates", "set", "ETH=25", stdin="")
        undo = typo.stderr.partition("undo it with: cutcard ")[2].splitlines()[0]
        assert node.run(*undo.split()).returncode == 0
        assert [each["rate"] for each in (await api.get("/v1/rates/history"))["rates"]] == ["2500"] * 3

        async def is_corrected():
            return await reported_usd(api) == {player.id: "100"}

        await eventually(is_corrected)
