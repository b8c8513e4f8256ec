"""The page keeps the house's signed balances, checks that its totals count them, and has evidence if not."""

import asyncio
import json

import pytest
from playwright.async_api import expect

from cutcard.ledger.wallet import Wallet
from cutcard.liability_tree import building
from cutcard_verify.protocol.encoding import format_time, parse_amount
from tests.liability_tree.steps import publish
from tests.web.test_casino_cheats import WINNING_CARDS, evidence, resign, restore
from tests.web.wire import cut_off, intercept, mend, refuse, tamper

pytestmark = pytest.mark.asyncio(loop_scope="session")

HOUR_MS = 3_600_000
DAY_MS = 24 * HOUR_MS
READ_JOURNAL = """async ([house, player]) => {
    const { Storage } = await import("/static/play/storage.js");
    return (await Storage.open()).readAll("lines", [house, player]);
}"""


async def kept(tab, kind="balances"):
    """The journal's statements of one kind, by their number, once the checks under way have ended."""
    await tab.money_checked()
    lines = await tab.page.evaluate(READ_JOURNAL, [tab.casino.house.id, tab.player.id])
    statements = [line["statement"] for line in lines if "statement" in line]
    found = [each for each in statements if each["type"] == f"cutcard.{kind}.v1"]
    return sorted(found, key=lambda each: each["number"])


async def kept_balances(tab):
    return [each["balances"]["USDT"]["available"] for each in await kept(tab)]


async def summary(tab):
    return (await tab.evidence())[0][0]["summary"]


def counted(tab):
    return tab.page.locator("#counted")


def today(casino):
    return format_time(casino.house.clock())[:10]


async def stops_at_history(tab, code):
    """The line in the lobby leads to the evidence."""
    await counted(tab).get_by_role("link", name="Evidence").click()
    await expect(tab.page.get_by_role("alert")).to_have_attribute("data-code", code)


async def set_balance(casino, player, available):
    casino.is_honest = False
    async with casino.house.transaction(player.id) as transaction:
        transaction.write("UPDATE balances SET available = ? WHERE player = ?", available, player.id)


def skim_winnings(casino, monkeypatch):
    honest = Wallet.capture
    casino.is_honest = False

    def pay_less(wallet, origin, reservation, shares):
        honest(wallet, origin, reservation, shares | {"house": shares["house"] + parse_amount("1")})

    monkeypatch.setattr(Wallet, "capture", pay_less)


async def test_a_statement_is_kept_at_each_end_of_a_sitting_and_after_a_deposit(casino):
    tab = await casino.seated(cards=WINNING_CARDS)
    assert set(await kept_balances(tab)) == {"1000"}
    await tab.deal()
    await tab.click("Play", "ended")
    assert set(await kept_balances(tab)) == {"1000"}
    await tab.go("History")
    assert (await kept_balances(tab))[-1] == "1010"
    await casino.api.deposit(tab.player, "5")
    await expect(tab.balance).to_have_text("1,015")
    so_far = await kept_balances(tab)
    assert so_far[-1] == "1015"
    casino.house.clock.advance(1000)
    await tab.page.reload()
    await expect(tab.balance).to_have_text("1,015")
    assert await kept_balances(tab) == so_far

    assert (await tab.verify("Download journal"))["ok"]
    report = await tab.verify("Download whole evidence")
    assert (report["ok"], report["warnings"], report["proofs"]) == (True, [], 1)
    assert "1015" in json.dumps(report["bank_statements"])
    await refuse(tab, "evidence", "forbidden", 403)
    await tab.click("Download whole evidence")
    await expect(tab.page.get_by_text("did not give all of it")).to_be_visible()


async def test_a_pause_keeps_a_statement_and_a_restore_accuses_nobody(casino):
    await publish(casino.house)
    tab = await casino.seated(signed=False)
    await restore(casino)
    await tab.deal(then=None)
    assert await tab.stop_code("surprise") == "restored"
    assert len({each["epoch"] for each in await kept(tab)}) == 2
    await tab.click("I understand, go on", "betting")
    await tab.click("Lobby")
    await expect(counted(tab)).to_contain_text("✓")


async def test_no_bet_waits_for_a_statement_and_a_house_without_them_still_deals(casino):
    tab = await casino.visit("about:blank", await casino.new_player())
    held = []
    asked = await intercept(tab, "statement", lambda route: asyncio.sleep(0, held.append(route)))
    await tab.page.goto("/#/table/three-card")
    await asked.wait()
    await tab.reaches("betting")
    await tab.deal()
    await tab.click("Fold", "ended")
    for step in ("statement", "inclusion"):
        await refuse(tab, step, "not-found", 404)
    await held[0].abort()
    await tab.click("Lobby")
    await expect(counted(tab)).to_contain_text("did not sign for your balance")
    await tab.sit("three-card")


async def test_a_short_payment_fails_offline_even_after_a_later_statement_has_passed(casino, monkeypatch):
    tab = await casino.seated(cards=WINNING_CARDS)
    await tab.deal()
    await tab.page.goto("about:blank")
    skim_winnings(casino, monkeypatch)
    await tab.player.decide((await tab.player.seat())["round"], "play")
    await tab.page.goto("/")
    await expect(tab.balance).to_have_text("1,009")
    assert (await kept_balances(tab))[-1] == "1009"
    await tab.sit("three-card", phase="stopped")
    assert await tab.stop_code("fault") == "balance"
    # The house's answer was kept at once, so it is too late to refuse.
    await tab.money_checked()
    await refuse(tab, "evidence", "forbidden", 403)
    assert await evidence(tab) == [("booking", "house")]
    lines, _ = await tab.evidence()
    assert [line["cause"] for line in lines if "cause" in line] == ["bet", "settlement"]


async def test_evidence_says_where_the_house_refuses_stalls_or_leaves_lines_out(casino, monkeypatch):
    tab = await casino.seated(cards=WINNING_CARDS)
    await tab.deal()
    skim_winnings(casino, monkeypatch)
    await refuse(tab, "evidence", "forbidden", 403)
    await tab.click("Play")
    assert await tab.stop_code("fault") == "balance"
    await tab.money_checked()
    refusal = "Signatures cannot show this fault. The house would not sign its ledger when asked."
    lines, report = await tab.evidence()
    assert lines[0]["summary"].startswith(refusal)
    assert report["errors"] == []
    assert "cutcard.balances.v1" in [line.get("statement", {}).get("type") for line in lines]

    await mend(tab)
    asked = await intercept(tab, "evidence", lambda _: asyncio.sleep(0))
    saving = asyncio.create_task(tab.download("Download evidence"))
    await asked.wait()
    await tab.page.clock.fast_forward(20_000)
    assert refusal in (await saving).read_text()

    for is_left_out in (lambda line: '"covers"' in line, lambda line: '"settlement"' in line):

        async def leave_out(route, is_left_out=is_left_out):
            reply = await route.fetch()
            rest = [line for line in (await reply.text()).splitlines(True) if not is_left_out(line)]
            await route.fulfill(response=reply, body="".join(rest))

        await intercept(tab, "evidence", leave_out)
        assert await evidence(tab) == []
        assert (await summary(tab)).startswith(refusal)


async def test_a_house_that_signs_other_figures_than_it_shows_stops_the_table(casino):
    tab = await casino.visit("about:blank", await casino.new_player())

    def sign_less(reply):
        balances = reply["statement"]["statement"]["balances"]
        resign(casino, reply["statement"], balances={"USDT": balances["USDT"] | {"available": "900"}})

    seated = asyncio.Event()
    await tamper(tab, "statement", sign_less)

    async def once_seated(route):
        await seated.wait()
        await route.fallback()

    await intercept(tab, "statement", once_seated)
    await tab.page.goto("/#/table/three-card")
    await tab.reaches("betting")
    seated.set()
    assert await tab.stop_code("fault") == "balance"
    await expect(tab.page.get_by_role("alert")).to_contain_text("1,000 USDT as available, but signs for 900")
    assert set(await evidence(tab)) == {("ledger-sum", "house")}
    assert await kept(tab) == []


async def test_a_rewritten_ledger_contradicts_the_kept_statement(casino):
    tab = await casino.seated()
    await tamper(tab, "statement", lambda reply: resign(casino, reply["statement"], head="f" * 64))
    await tab.click("Lobby")
    await stops_at_history(tab, "ledger-fork")
    assert set(await evidence(tab)) == {("ledger-fork", "house")}


async def test_a_debt_with_no_entry_is_found_by_following_the_entries_back(casino):
    tab = await casino.seated()
    await tab.deal()
    await tab.click("Fold", "ended")
    casino.is_honest = False
    async with casino.house.transaction(tab.player.id) as transaction:
        transaction.write("UPDATE balances SET debt = '7' WHERE player = ?", tab.player.id)
    await tab.click("Lobby")
    await stops_at_history(tab, "ledger-sum")
    assert set(await evidence(tab)) == {("ledger-sum", "house")}


async def test_inclusion_is_checked_unasked_once_for_each_root(casino):
    player = await casino.new_player({"USDT": "1000", "ETH": "2"})
    day = today(casino)
    await publish(casino.house)
    await casino.api.deposit(player, "5")
    tab = await casino.visit("about:blank", player)
    followed = []
    tab.page.on("request", lambda request: "only=entries" in request.url and followed.append(request.url))
    await tab.page.goto("/")
    await expect(counted(tab)).to_contain_text(f"✓ The house's signed totals for {day} count")
    await expect(counted(tab)).to_contain_text("2 ETH")
    await expect(counted(tab)).to_contain_text("1,000 USDT")
    casino.house.clock.advance(3 * DAY_MS)
    await tab.page.reload()
    await expect(counted(tab)).to_contain_text("It has shown no totals since.")
    await tab.money_checked()
    assert len(followed) == 1

    await publish(casino.house)
    await tab.page.clock.fast_forward(HOUR_MS)
    await expect(counted(tab)).to_contain_text("1,005 USDT")
    assert [len(await kept(tab, kind)) for kind in ("liabilities", "inclusion")] == [2, 2]
    await tab.go("Balances")
    await expect(counted(tab).get_by_role("link")).to_have_attribute("href", "liabilities")
    await tab.go("History")
    report = await tab.verify("Download whole evidence")
    assert (report["ok"], report["warnings"]) == (True, [])


async def test_the_line_says_what_was_not_checked(casino):
    player = await casino.new_player()
    tab = await casino.signed_in(player)
    await expect(counted(tab)).to_contain_text("has not yet published")
    await tab.page.goto("about:blank")
    await publish(casino.house)
    await casino.api.deposit(player, "5")
    tab = await casino.visit("about:blank", player)
    await cut_off(tab, "evidence", arrives=False)
    await tab.page.goto("/")
    await expect(counted(tab)).to_contain_text("1,000 USDT for you. The amount was not checked")
    await mend(tab)
    await tab.page.reload()
    await expect(counted(tab)).to_contain_text("✓")

    key = (await casino.api.post("/v1/house/keys", {"kind": "signing"}))["key"]
    await casino.api.post("/v1/house/keys/rotate", {"kind": "signing", "key": key, "leaked": True})
    await tab.page.reload()
    await expect(counted(tab)).to_contain_text("its key has changed")


@pytest.mark.parametrize("code", ["inclusion-amount", "inclusion-stale"])
async def test_a_shrunken_leaf_or_a_player_left_out_fails_offline(casino, monkeypatch, code):
    player = await casino.new_player()
    casino.house.clock.advance(2 * HOUR_MS)
    if code == "inclusion-amount":
        await set_balance(casino, player, "600")
        await publish(casino.house)
        await set_balance(casino, player, "1000")
    else:
        casino.is_honest = False
        honest, other = building.read_creditors, await casino.new_player()
        monkeypatch.setattr(
            building,
            "read_creditors",
            lambda snapshot: (each async for each in honest(snapshot) if each[0] == other.id),
        )
        await publish(casino.house)
    await player.play({"ante": "1"})
    tab = await casino.signed_in(player)
    await stops_at_history(tab, code)
    assert set(await evidence(tab)) == {(code, "house")}
    await tab.page.goto("/#/table/red-dog")
    assert await tab.stop_code("fault") == code


@pytest.mark.parametrize("code", ["inclusion-path", "negative", "root-fork"])
async def test_a_false_path_or_a_second_root_for_one_day_fails_offline(casino, code):
    player = await casino.new_player()
    await publish(casino.house)
    tab = await casino.signed_in(player)
    await expect(counted(tab)).to_contain_text("✓")
    await tab.money_checked()

    def cheat(reply):
        first, *others = reply["inclusion"]["statement"]["leaves"]
        if code == "root-fork":
            resign(casino, reply["root"], currencies={})
        else:
            change = {"salt": "0" * 64} if code == "inclusion-path" else {"amount": "-1"}
            resign(casino, reply["inclusion"], leaves=[first | change, *others])

    await tamper(tab, "inclusion", cheat)
    await tab.page.reload()
    await stops_at_history(tab, code)
    assert set(await evidence(tab)) == {(code, "house")}
