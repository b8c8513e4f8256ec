"""Today and the reports, against a history whose figures are known."""

import csv

import pytest
from playwright.async_api import expect

from cutcard.base.clock import DAY_MS
from cutcard.monitoring.returns import catch_up
from cutcard.recovery.events import BACKED_UP
from tests.books.recount import count_books
from tests.cashier.paying import report_wallets
from tests.cashier.steps import ADDRESS, freeze, take_steps, try_step, withdraw
from tests.promotions.support import count, fold, set_rates
from tests.web.office import open_office
from tests.web.test_accessibility import LONG_AMOUNT, LONG_WORD, faults_in
from tests.web.visiting import NARROW_PHONE, adjust

pytestmark = pytest.mark.asyncio(loop_scope="session")
NO_BONUS = "Kh 9d 4c Js 8d 3c"
BARS = "(canvas) => Chart.getChart(canvas).data.datasets[0].data"


@pytest.fixture
def lose(stack):
    async def lose_ante(player, ante, currency="USDT"):
        await stack(player, NO_BONUS)
        await fold(player, ante, currency)

    return lose_ante


async def count_all(house):
    await count(house)
    await count_books(house)
    await catch_up(house)


async def two_days(casino, lose):
    """On 4 March the house wins 30 USDT. On the 6th it wins 5 USDT and 0.01 ETH, and gives 40.5 USDT away."""
    ann, bob = await casino.api.new_player(), await casino.api.new_player({"USDT": "100", "ETH": "1"})
    await lose(ann, "10")
    await lose(bob, "20")
    casino.house.clock.advance(2 * DAY_MS)
    await lose(bob, "5")
    await lose(bob, "0.01", "ETH")
    await adjust(casino.api, ann, "40.5", "Goodwill", "USDT")
    await count_all(casino.house)
    return ann


async def bars(tab, title):
    return await tab.page.get_by_role("img", name=f"{title} by day").evaluate(BARS)


async def show(tab, **choices):
    for label, value in choices.items():
        control = tab.page.get_by_label(label.replace("_", " "))
        await (control.fill(value) if label.endswith(("day", "of")) else control.first.select_option(value))
    await replaced(tab, tab.button("Show"))


async def replaced(tab, control):
    old = await tab.page.locator(".sheet").element_handle()
    await control.click()
    await old.wait_for_element_state("hidden")


async def follow(tab, name):
    await replaced(tab, tab.page.get_by_role("link", name=name, exact=True))


async def test_today_draws_the_days_and_says_what_needs_a_person(casino, lose):
    api = casino.api
    await set_rates(api, casino.house.clock, USDT="1", ETH="2000")
    ann = await two_days(casino, lose)
    await ann.post(
        "/v1/withdrawals", {"currency": "USDT", "amount": "50", "address": ADDRESS, "reference": "1"}
    )
    held = {"confirmations": 1, "hot": "1000", "unswept": "0", "cold": None}
    await report_wallets(
        api, currencies={"USDT": held}, alerts=[{"code": "node-behind", "message": "<i>Late</i>"}]
    )
    tab = await open_office(casino, "reports", "cashier", "events")
    assert await tab.page.locator(".attention li > span").all_text_contents() == [
        "The wallets are short by 105.5 USDT.",
        "The teller on ethereum, at 2026-03-06 12:00 UTC: <i>Late</i>",
        "1 withdrawal to review.",
        "The house has no backup on record.",
    ]
    assert await tab.page.locator(".trends p").all_text_contents() == [
        *("$25.00 today", "$55.00 in 30 days"),
        *("\u2212$15.50 today", "$14.50 in 30 days"),
        *("1 today", "4 rounds in 30 days"),
    ]
    assert await bars(tab, "Turnover") == [0] * 27 + [30, 0, 25]
    assert await bars(tab, "Profit") == [0] * 27 + [30, 0, -15.5]
    assert await bars(tab, "Players") == [0] * 27 + [2, 0, 1]
    owed = {row[0]: row[1:] for row in await tab.rows("Liabilities and wallets")}
    assert (owed["USDT"][0], owed["USDT"][2:]) == ("1,105.5", ["\u2212105.5", "Short"])
    assert owed["ETH"] == ["0.99", "Not reported", "Unknown", "Unknown"]
    [(table, actual, *_, verdict)] = await tab.rows("Returns")
    assert (table, actual, verdict) == ("Three Card Poker4 bets", "0.00%", "Within")
    await tab.page.get_by_label("Coin").select_option("ETH")
    await expect(tab.panel("Profit").locator(".headline")).to_have_text("0.01 ETH today")


async def test_a_missing_rate_is_never_shown_as_zero(casino, lose):
    await two_days(casino, lose)
    tab = await open_office(casino, "reports")
    await expect(tab.panel("Needs a person")).to_contain_text(
        "USDT has no dollar rate, which holds up 3 rounds."
    )
    await expect(tab.panel("Turnover").locator(".headline")).to_have_text("5 USDT today")
    await set_rates(casino.api, casino.house.clock, USDT="1")
    await count_all(casino.house)
    await tab.click("Refresh")
    await expect(tab.panel("Turnover").locator(".headline")).to_have_text("No rate today")
    assert (await bars(tab, "Profit"))[-3:] == [30, 0, None]
    await tab.go("Reports")
    assert [row[-1] for row in await tab.rows("Profit")] == ["$30.00", "No rate", "No rate"]


async def test_today_names_a_coin_that_lacks_a_rate_but_has_no_round_and_leads_to_its_form(casino):
    await set_rates(casino.api, casino.house.clock, USDT="1")
    await adjust(casino.api, await casino.api.new_player(), "2", "Goodwill", "LTC")
    await count_all(casino.house)
    tab = await open_office(casino, "reports", "promotions")
    await expect(tab.page.locator(".attention li > span")).to_have_text(
        ["LTC has no dollar rate, which holds up the profit in dollars."]
    )
    await tab.page.get_by_role("link", name="Set a rate").click()
    await expect(tab.panel("Set a rate").get_by_label("Currency")).to_have_value("LTC")


async def test_reports_follow_their_days_and_download_the_same_rows(casino, lose):
    await set_rates(casino.api, casino.house.clock, USDT="1", ETH="2000")
    await two_days(casino, lose)
    tab = await open_office(casino, "reports", "support", path="reports")
    assert await tab.rows("Profit") == [
        ["2026-03-04", "$30.00", "$0.00", "$0.00", "$0.00", "$0.00", "$0.00", "$30.00"],
        ["2026-03-06", "$25.00", "$0.00", "$0.00", "$0.00", "$40.50", "$0.00", "\u2212$15.50"],
        ["Total", "$55.00", "$0.00", "$0.00", "$0.00", "$40.50", "$0.00", "$14.50"],
    ]
    await show(tab, A_row_for_each="currency", First_day="2026-03-06")
    assert [[row[0], *row[-2:]] for row in await tab.rows("Profit")] == [
        ["ETH", "0.01", "$20.00"],
        ["USDT", "\u221235.5", "\u2212$35.50"],
        ["Total", "", "\u2212$15.50"],
    ]
    saved = await tab.download("Download CSV")
    assert saved.name == "profit-2026-03-06-to-2026-03-06.csv"
    rows = csv.DictReader(saved.read_text("utf-8-sig").splitlines())
    assert [(row["currency"], row["profit"]) for row in rows] == [("ETH", "0.01"), ("USDT", "-35.5")]
    await follow(tab, "Turnover")
    assert [[*row[:2], row[-1]] for row in await tab.rows("Turnover")][-1] == ["Total", "2", "$25.00"]
    assert len((await tab.download("Download by player")).read_text().splitlines()) == 3
    await follow(tab, "Movements")
    coins = await tab.panel("Movements").locator("thead th").all_text_contents()
    assert [(row[0], row[coins.index("USDT")]) for row in await tab.rows("Movements")] == [
        ("Opening", "1,070"),
        ("Players' net win", "\u22125"),
        ("Adjustments", "+40.5"),
        ("Closing", "1,105.5"),
    ]
    await follow(tab, "Cashier")
    assert "Goodwill" in (await tab.download("Adjustments")).read_text()
    for name in ("Deposits", "Withdrawals", "Payments", "All deposit addresses"):
        assert len((await tab.download(name)).read_text().splitlines()) == 1
    await show(tab, Last_day="2026-03-04")
    await expect(tab.page.get_by_role("alert")).to_have_text("The last day is before the first.")
    await follow(tab, "Liabilities")
    assert ["USDT", "1,070", "0", "0", "0", "1,070"] in await tab.rows("Liabilities")
    assert "1070" in (await tab.download("Download CSV")).read_text()
    await follow(tab, "Profit")
    await follow(tab, "Last month")
    await expect(tab.page.get_by_label("Last day")).to_have_value("2026-02-28")
    await expect(tab.panel("Profit")).to_contain_text("Nothing in these days.")
    for query, words in [
        ("first=2026-02-31", "from the calendar"),
        ("by=player", "each row"),
        ("table=x", "table"),
    ]:
        await tab.page.goto(f"/office#/reports/profit?{query}")
        await expect(tab.page.get_by_role("alert")).to_contain_text(words)


async def test_today_marks_a_freeze_an_old_backup_a_second_key_and_a_return_outside_its_band(casino, stack):
    house, api = casino.house, casino.api
    player = await api.new_player()
    await stack(player, "Kh Qh Jh 2s 8d 3c")
    await player.act(await player.bet({"ante": "1", "pair_plus": "5"}), "play")
    await take_steps(api, await withdraw(player, "1"), "approve")
    await api.post("/v1/cashier/second-key", {"currency": "USDT", "above": "5"})
    await try_step(api, await withdraw(player, "6"), "approve")
    await set_rates(api, house.clock, USDT="1")
    await count_all(house)
    async with house.transaction() as transaction:
        BACKED_UP.record(transaction, house.clock(), {"bytes": 1})
    await freeze(house)
    tab = await open_office(casino, "reports", "support", "events")
    await expect(tab.panel("Needs a person")).to_contain_text(
        "The last backup was made at 2026-03-04 12:00 UTC."
    )
    assert (await tab.rows("Returns"))[0][-1] == "Above"
    await tab.set_clock(seconds_ahead=25 * 3600)
    await replaced(tab, tab.button("Refresh"))
    assert await tab.page.locator(".attention li > span").all_text_contents() == [
        "The house is frozen after a restore. It takes no bet and pays nothing out.",
        "1 withdrawal to review.",
        "1 act waiting for a second key.",
        "1 withdrawal approved and not yet sent.",
        "The last backup is over a day old, from 2026-03-04 12:00 UTC.",
    ]


async def test_what_needs_a_person_shows_while_the_books_do_not_answer(casino):
    tab = await open_office(casino, "reports", "admin")
    await tab.page.route("**/v1/reports/profit?*", lambda route: route.abort(), times=1)
    await tab.click("Refresh")
    await expect(tab.page.get_by_role("alert")).to_contain_text("Try again shortly")
    await expect(tab.panel("Needs a person")).to_contain_text("no backup")
    await tab.click("Refresh")
    await expect(tab.panel("Profit")).to_contain_text("$0.00 today")


async def test_a_key_is_shown_only_its_own_reports(casino):
    tab = await open_office(casino, "admin", name="Root's <b>friend</b>")
    assert await tab.page.get_by_role("heading", level=2).all_text_contents() == ["Needs a person"]
    await tab.staff.post("/v1/operator/keys", {"scopes": ["admin"]})
    await tab.go("Reports")
    assert await tab.page.locator(".tabs a").all_text_contents() == ["Operator log"]
    [latest, _] = await tab.rows("Operator log")
    assert latest[1:] == ["Root's <b>friend</b>", "create operator key", 'scopes ["admin"]']
    await tab.page.goto("/office#/reports/profit")
    await expect(tab.page.get_by_role("alert")).to_have_text("This key opens no report of that name.")


async def test_today_and_each_report_fit_a_narrow_phone(casino, lose):
    await set_rates(casino.api, casino.house.clock, USDT="1", ETH="2500")
    player = await casino.api.new_player({"ETH": LONG_AMOUNT})
    await lose(player, "0.012345678901234567", "ETH")
    await adjust(casino.api, player, LONG_AMOUNT, LONG_WORD, "ETH")
    await two_days(casino, lose)
    held = {"confirmations": 1, "hot": LONG_AMOUNT, "unswept": "0", "cold": None}
    await report_wallets(casino.api, currencies={"ETH": held})
    scopes = ("reports", "support", "cashier", "promotions", "admin")
    tab = await open_office(casino, *scopes, path="today?currency=ETH", name=LONG_WORD, device=NARROW_PHONE)
    assert await faults_in(tab.page) == []
    await tab.page.goto("/office#/reports?currency=ETH")
    await tab.shows("Reports")
    assert await faults_in(tab.page) == []
    for name in ("Turnover", "Movements", "Liabilities", "Cashier", "Operator log"):
        await follow(tab, name)
        assert await faults_in(tab.page) == [], name
