"""Profit, movements and past liabilities, in cases that can be worked out by hand."""

import asyncio
import csv
import io

import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.books import counting
from cutcard.ledger.entries import Origin
from cutcard.ledger.wallet import open_wallet
from cutcard.monitoring.returns import catch_up
from cutcard_verify.protocol.encoding import COIN, format_time
from tests.books.recount import count_books
from tests.cashier.steps import set_terms
from tests.promotions.support import count, fold, race_request, reverse, set_rates, settle_races
from tests.recovery.test_reconciliation import ADDRESS
from tests.support.api import refusal
from tests.support.processes import run_command

PROFIT, MOVEMENTS, LIABILITIES = (f"/v1/reports/{name}" for name in ("profit", "movements", "liabilities"))
HIGH_CARD = "Kh 9d 4c Qs 8d 3c"


@pytest.fixture
def lose(stack):
    async def fold_a_poor_hand(player, ante, currency="USDT", table="three-card"):
        await stack(player, HIGH_CARD, table)
        return await fold(player, ante, currency, table)

    return fold_a_poor_hand


async def profit(api, *columns, **query):
    return [tuple(row[name] for name in columns) for row in (await api.get(PROFIT, **query))["rows"]]


async def test_every_kind_of_money_lands_in_its_own_column(api, house, clock, lose):
    await set_rates(api, clock, USDT="2")
    await set_terms(api, fee="3")
    await api.post("/v1/referral/terms", {"share": "0.01", "basis": "counted"})
    await api.post("/v1/races", race_request(clock, currency="USDT", prizes=["7"]))
    clock.advance(1)
    referrer = await api.new_player({})
    player = await api.new_player({}, referrer=referrer.referral_code)
    deposit = await api.deposit(player, "1000")
    await lose(player, "100")
    clock.advance(2 * HOUR_MS)
    await settle_races(house)
    await referrer.post("/v1/referral/claims", {"currency": "USDT", "reference": "claim"})
    credit = {"currency": "USDT", "amount": "5", "direction": "credit", "reason": "Sorry.", "reference": "a"}
    await api.post(f"/v1/players/{player.id}/adjustments", credit)
    asked = {"currency": "USDT", "amount": "50", "address": ADDRESS, "reference": "out", "fee": "3"}
    path = f"/v1/withdrawals/{(await player.post('/v1/withdrawals', asked))['id']}"
    await api.post(f"{path}/approve")
    await api.post(f"{path}/claim", {"payer": "desk"})
    await api.post(f"{path}/sent", {"payer": "desk", "transaction_id": "ab" * 32})
    await api.post(f"/v1/deposits/{deposit['id']}/reverse", {"reason": "A fork."})

    coins = {"game_win": 100, "prizes": 7, "commission": 1, "adjustments": 5, "shortfalls": 138, "fees": 3}
    coins["profit"] = -48
    expected = {name: str(amount) for name, amount in coins.items()}
    expected |= {f"{name}_usd": str(2 * amount) for name, amount in coins.items()}
    for _ in ("before counting", "after"):
        assert (await api.get(PROFIT, by="currency"))["rows"] == [{"currency": "USDT", **expected}]
        assert await profit(api, "table", "profit_usd", by="table") == [(None, "-296"), ("three-card", "200")]
        assert await profit(api, "profit", by="currency", table="three-card") == [("100",)]
        assert (await api.send("GET", f"{MOVEMENTS}.csv", currency="usdt")).text.splitlines() == [
            "currency,opening,deposits,deposit_reversals,withdrawals,fees,games,charity,prizes,commission,"
            "adjustments,shortfalls,grants,closing",
            "USDT,0,1000,-1000,-47,-3,-100,0,7,1,5,138,0,1",
        ]
        await count_books(house)
    reply = await api.send("GET", f"{PROFIT}.csv", by="currency")
    assert list(csv.DictReader(io.StringIO(reply.text))) == [{"currency": "USDT", **expected}]


async def test_a_reversal_leaves_a_closed_day_alone(api, house, clock, player, lose):
    mistaken = await lose(player, "10")
    await count_books(house)
    clock.advance(DAY_MS)
    await reverse(api, mistaken)
    assert await profit(api, "day", "table", "game_win") == [
        ("2026-03-04", "three-card", "10"),
        ("2026-03-05", "three-card", "-10"),
    ]
    assert await profit(api, "game_win", to="2026-03-05") == [("10",)]
    assert await profit(api, "game_win", **{"from": "2026-03-05"}) == [("-10",)]


async def test_dollars_follow_each_entrys_rate_and_its_corrections(api, house, clock, lose):
    player = await api.new_player({"ETH": "10", "TRX": "10"})
    await lose(player, "0.009007199254740993", "ETH")
    await count_books(house)
    assert await profit(api, "profit", "profit_usd") == [("0.009007199254740993", None)]
    await set_rates(api, clock, ETH="1000", TRX="1")
    await lose(player, "1", "TRX")
    await set_rates(api, clock, ETH="30")
    await lose(player, "0.1", "ETH")
    clock.advance(DAY_MS)
    await lose(player, "0.1", "ETH")
    await count_books(house)
    assert await profit(api, "profit_usd", by="day") == [("13.007199254740993",), ("3",)]

    await api.post(
        "/v1/rates/corrections", {"currency": "ETH", "wrong": "1000", "rate": "10", "reason": "Typo"}
    )
    assert (await api.get(PROFIT))["revaluing"] is True
    assert await profit(api, "profit_usd", by="day") == [(None,), ("3",)]
    await lose(player, "0.1", "ETH")
    await asyncio.gather(count_books(house), count_books(house))
    await count_books(house)
    assert (await api.get(PROFIT))["revaluing"] is False
    assert await profit(api, "profit_usd", by="day") == [("4.09007199254740993",), ("6",)]


async def test_liabilities_are_those_just_before_a_moment(api, house, clock, player, stack):
    clock.advance(1)
    await stack(player, HIGH_CARD)
    current = await player.bet({"ante": "10"})
    clock.advance(1)
    await player.act(current, "fold")
    await count_books(house)

    async def owed(time):
        parts = (await api.get(LIABILITIES, at=format_time(time)))["liabilities"]["USDT"]
        return parts["available"], parts["held"], parts["in_play"], parts["total"]

    assert [await owed(clock.now + step) for step in (-2, -1, 0, 1)] == [
        ("0", "0", "0", "0"),
        ("1000", "0", "0", "1000"),
        ("980", "10", "10", "1000"),
        ("990", "0", "0", "990"),
    ]
    rows = (await api.send("GET", f"{LIABILITIES}.csv")).text.splitlines()
    assert f"{format_time(clock.now)},USDT,990,0,0,0,0,990,,," in rows


@pytest.mark.damages_the_store
@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_an_entry_that_commits_late_is_counted_once(api, house, clock, player):
    async def adjustments():
        at = format_time(clock.now)
        return (await api.get(MOVEMENTS, currency="USDT", to=at))["rows"][0]["adjustments"]

    other = await api.new_player({})
    async with house.transaction(player.id) as slow:
        (await open_wallet(slow, player.id, "USDT")).credit(
            Origin("adjustment", "a", clock.now), COIN, "adjustments"
        )
        await slow.row("SELECT 1")  # Sends the write, which takes its place in the ledger.
        clock.advance(1)
        await api.deposit(other, "5")
        await count_books(house)
        assert await adjustments() == "0"
    assert await adjustments() == "1"
    await asyncio.gather(count_books(house), count_books(house))
    assert await adjustments() == "1"
    assert await profit(api, "adjustments") == [("1",)]
    assert await house.store.rows("SELECT * FROM ledger_gaps") == []


async def test_books_that_are_far_behind_say_so(api, house, player, monkeypatch):
    monkeypatch.setattr(counting, "MOST_UNCOUNTED", 0)
    for path in (PROFIT, f"{PROFIT}.csv", MOVEMENTS):
        assert refusal(await api.send("GET", path)) == (503, "unavailable")
    await count_books(house)
    assert await profit(api) == []


async def test_a_player_counts_once_in_each_group(api, house, clock):
    one, other = [await api.new_player({"USDT": "100", "TRX": "100"}) for _ in range(2)]
    await fold(one, "1")
    await fold(one, "1", "TRX")
    await count(house)
    await fold(one, "1", table="three-card-classic")
    await fold(one, "1")
    await fold(other, "1")
    clock.advance(DAY_MS)
    await fold(one, "1")
    await count(house)

    async def players(**query):
        return [row["players"] for row in (await api.get("/v1/reports/turnover", **query))["rows"]]

    assert await players(by="day") == [2, 1]
    assert await players(by="day,table") == [2, 1, 1]
    assert await players(by="currency,day") == [1, 2, 1]
    assert await players(by="day", table="three-card-classic") == [1]
    assert await players(by="day", player=one.id) == [1, 1]


async def test_a_tables_return_pools_currencies_in_dollars(api, house, clock, stack, lose):
    await set_rates(api, clock, USDT="1", TRX="0.5")
    player = await api.new_player({"USDT": "100", "TRX": "100", "DOGE": "100"})
    table = "three-card-classic"
    await lose(player, "3", "USDT", table)
    await lose(player, "10", "DOGE", table)
    await stack(player, HIGH_CARD, table)
    await player.act(await player.bet({"ante": "8"}, table, "TRX"), "play")
    await catch_up(house)
    pooled, unrated = (await api.get("/v1/reports/returns"))["tables"]
    assert (pooled["table"], pooled["currency"], pooled["bets"]) == (table, None, 2)
    assert pooled["actual_return"] == pytest.approx(12 / 7)
    assert pooled["theoretical_return"] == pytest.approx(0.9663, abs=1e-4)
    # An Ante's standard deviation is 1.64, and stakes of $3 and $4 vary as one of $5 does.
    assert pooled["high"] - pooled["low"] == pytest.approx(6 * 1.64 * 5 / 7, abs=0.02)
    assert (unrated["currency"], unrated["actual_return"]) == ("DOGE", 0)
    assert len((await api.send("GET", "/v1/reports/returns.csv")).text.splitlines()) == 3


async def test_a_bad_question_is_refused(api, player):
    for path, query in (
        (PROFIT, {"by": "player"}),
        (PROFIT, {"player": player.id}),
        (f"{PROFIT}.csv", {"from": "2026-03-04", "to": "2026-03-04"}),
        (MOVEMENTS, {"from": "2026-03-05", "to": "2026-03-04"}),
        (f"{MOVEMENTS}.csv", {"currency": "EUR"}),
        (LIABILITIES, {"at": "yesterday"}),
        (LIABILITIES, {"at": "9999-12-31T23:00:00-05:00"}),
    ):
        assert refusal(await api.send("GET", path, **query)) == (422, "invalid-request")
        assert refusal(await player.send("GET", path)) == (403, "forbidden")
    assert refusal(await api.send("GET", PROFIT, table="craps")) == (404, "not-found")


async def test_the_commands_print_the_reports(api, player, lose, tmp_path):
    async def last_line(*arguments):
        options = {"cwd": tmp_path, "operator_key": api.key}
        result = await asyncio.to_thread(
            run_command, "cutcard", *arguments, "--csv", "--url", api.url, **options
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.splitlines()[-1]

    await lose(player, "4")
    assert await last_line("profit", "--by", "currency") == "USDT,4,0,0,0,0,0,4,,,,,,,"
    assert await last_line("movements", "--currency", "USDT") == "USDT,0,1000,0,0,0,-4,0,0,0,0,0,0,996"
    assert (
        await last_line("liabilities", "--at", "2026-01-01") == "2026-01-01T00:00:00.000Z,CRV,0,0,0,0,0,0,,,"
    )
