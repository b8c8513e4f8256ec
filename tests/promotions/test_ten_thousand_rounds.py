"""After 10,000 mixed rounds and killed workers, everything equals a recomputation from the proofs."""

from collections import Counter
from fractions import Fraction
from hashlib import sha256

import pytest

from cutcard_verify.protocol.encoding import parse_time
from tests.giveaways.support import download, of_type, verdict, winners_by_the_manual
from tests.promotions.marathon import Marathon
from tests.promotions.marathon_worker import SharedClock

FIGURES = ("rounds", "reversed_rounds", "staked", "returned", "counted", "theoretical_win", "counted_usd")


@pytest.fixture
def clock(tmp_path):
    return SharedClock.create(tmp_path / "clock", parse_time("2026-03-04T12:00:00.000Z"))


@pytest.fixture
def marathon(house, api, clock, tmp_path):
    made = Marathon(house, api, clock, tmp_path / "clock")
    yield made
    made.kill_workers()


@pytest.mark.slow
async def test_totals_equal_a_recomputation_and_each_prize_is_paid_once(marathon):
    await marathon.prepare()
    await marathon.run()
    await marathon.reverse_after_closing()
    expected = await marathon.recomputation()

    assert len(expected.rounds) == 10_000
    assert sum(played.reversed is not None for played in expected.rounds) > 100
    await check_races(marathon, expected)
    await check_giveaway(marathon, expected)
    await check_commissions(marathon, expected)
    await check_report(marathon, expected)


async def check_races(marathon, expected):
    api, prizes = marathon.api, []
    for race in marathon.races:
        standings = expected.standings(race["start"], race["end"])
        found = (await api.get(f"/v1/races/{race['id']}/standings"))["standings"]
        assert [(each["player"], Fraction(each["counted_usd"])) for each in found] == standings
        prizes += [
            (race["id"], player, prize) for (player, _), prize in zip(standings, race["prizes"], strict=False)
        ]
    # The audit that follows the test holds the ledger to the same prizes.
    paid = [event["data"] for event in await api.events("prize.paid") if event["data"]["kind"] == "race"]
    assert sorted((each["period"], each["player"], each["amount"]) for each in paid) == sorted(prizes)
    assert len(prizes) == 9


async def check_giveaway(marathon, expected):
    api, prizes = marathon.api, []
    for draw in await marathon.ended_draws():
        tickets = dict(expected.standings(draw["start"], draw["end"]))
        players = {sha256(f"{draw['id']}:{player}".encode()).hexdigest()[:16]: player for player in tickets}
        lines = await download(api, draw)
        (page,), (result,) = of_type(lines, "page"), of_type(lines, "result")
        assert {players[name]: Fraction(listed) for name, listed in page["entries"]} == tickets
        entries = [(name, tickets[player]) for name, player in players.items()]
        winners = winners_by_the_manual(entries, result["seed"], None, len(draw["prizes"]))
        prizes += [
            (draw["id"], players[name], prize) for name, prize in zip(winners, draw["prizes"], strict=True)
        ]
        assert (await verdict(api, draw)).status == 0
    paid = [event["data"] for event in await api.events("prize.paid") if event["data"]["kind"] == "giveaway"]
    assert sorted((each["period"], each["player"], each["amount"]) for each in paid) == sorted(prizes)
    assert len(prizes) == 9


async def check_commissions(marathon, expected):
    found = (await marathon.api.get("/v1/referral/commissions"))["commissions"]

    def column(name):
        return {
            (each["player"], each["currency"]): Fraction(each[name]) for each in found if each[name] != "0"
        }

    claimed = Counter()
    for claim in marathon.claims:
        claimed[claim["player"], claim["currency"]] += Fraction(claim["amount"])
    assert column("accrued") == expected.commissions()
    assert column("claimed") == claimed != {}


async def check_report(marathon, expected):
    rows = (await marathon.api.get("/v1/reports/turnover"))["rows"]
    assert {
        (row["day"], row["player"], row["table"], row["currency"]): Counter(
            {name: Fraction(row[name]) for name in FIGURES}
        )
        for row in rows
    } == expected.report()
