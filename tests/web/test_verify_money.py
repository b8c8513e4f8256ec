"""What the verifier page tells a player about their money."""

import json

import pytest
from playwright.async_api import expect

from tests.cashier.steps import ADDRESS, set_terms, take_steps
from tests.liability_tree.steps import publish
from tests.support.signing import signing_player
from tests.verifier.books import Books
from tests.verifier.house import house
from tests.verifier.test_money_vectors import FOLDER
from tests.web.forger import as_lines
from tests.web.pages import VerifierPage
from tests.web.test_accessibility import LONG_AMOUNT, faults_in
from tests.web.test_verify_page import MARKUP
from tests.web.visiting import NARROW_PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")

MINUS = "\N{MINUS SIGN}"


async def verify_vector(verifier, name):
    text = (FOLDER / f"{name}.jsonl").read_text(encoding="utf-8")
    return await verifier.verify(text, (FOLDER / "house.pem").read_text())


async def bank_rows(verifier):
    return [" ".join(row) for row in await verifier.rows("#bank")]


async def test_a_player_who_came_after_the_root_is_told_why_it_counts_nothing(verifier):
    await verify_vector(verifier, "honest-came-later")
    await expect(verifier.page.locator("#inclusions p")).to_contain_text(
        "count nothing for plr_a. Money that arrived after they were signed is counted the next day."
    )


async def test_evidence_of_a_real_house_gives_a_bank_statement_and_fails_if_cut_short(casino):
    api = casino.api
    player = await signing_player(api)
    await set_terms(api, fee="2")
    withdrawal = await player.post("/v1/withdrawals", player.withdrawal_body("50", ADDRESS, fee="2"))
    await take_steps(api, withdrawal, "approve", "claim", "sent")
    debit = {"direction": "debit", "currency": "USDT", "amount": "7", "reference": "once"}
    await api.post(f"/v1/players/{player.id}/adjustments", debit | {"reason": "Paid\N{LINE SEPARATOR}twice"})
    await publish(casino.house)
    await player.play({"ante": "5"}, "red-dog")
    evidence, key = (await player.send("GET", "/v1/evidence")).text, await api.first_public_key()
    owed = json.loads(evidence.split("\n")[-2])["statement"]["balances"]["USDT"]["available"]

    served = VerifierPage((await casino.visit("/verify", device=NARROW_PHONE)).page)
    await served.choose({"evidence.jsonl": evidence.replace("\n", "\r\n").encode("utf-8-sig")})
    assert await served.verify(key=key) == "Verified, with warnings"
    assert [row for row in await bank_rows(served) if not row.startswith(("Won", "Lost"))] == [
        "Opening balance 0",
        "Deposited +1,000",
        f"Other debits {MINUS}7",
        f"Withdrawn {MINUS}48",
        f"Withdrawal fees {MINUS}2",
        f"The house has signed that it owes {int(owed):,}",
    ]
    page = served.page
    await expect(page.locator("#debits p")).to_have_text(
        "7 USDT: the house adjusted the balance, saying “Paid twice”."
    )
    await expect(page.locator("#inclusions p")).to_contain_text(f"count 943 USDT for {player.id}.")
    assert await faults_in(page) == []

    await page.get_by_role("button", name="Remove evidence.jsonl").click()
    assert await served.verify(evidence.rsplit("\n", 2)[0], key) == "Lines are missing or changed"


async def test_findings_are_told_in_plain_words(verifier):
    at_fault, incomplete = "The house is at fault", "Lines are missing or changed"
    told = {
        "win-credited-less": (at_fault, "Deck 1 at three-card won 10 USDT, but the ledger books +9 USDT."),
        "wrong-sum": (at_fault, "Given the errors above, do not rely on these figures."),
        "withdrawal-other-address": (at_fault, 'address "0xmine", but the player signed for "0xother".'),
        "leaf-shrunk": (at_fault, "The house's totals count 99 USDT for the player, but it owed 100."),
        "missing-all-but-first-line": (incomplete, "The signed statement that ends this export is missing."),
        "restored-deposit-lost": ("Verified, with warnings", "40 USDT: the house went back to a backup"),
        "debt-raised": ("Verified, with warnings", "It claims a debt of\t20"),
        "honest-inclusion-alone": ("Verified", "so the amount was not checked."),
        "honest-empty": ("Verified", "The house has signed that it owes nothing."),
        "honest": ("Verified", "9 ledger entries passed every check."),
    }
    for name, (headline, words) in told.items():
        assert await verify_vector(verifier, name) == headline
        assert words in "\n".join(await verifier.report())


async def test_round_that_is_booked_wrongly_does_not_show_as_passed(verifier):
    await verify_vector(verifier, "win-credited-less")
    await expect(verifier.page.locator(".proof > summary .badge")).to_have_text("Booked wrongly")
    await expect(verifier.page.locator(".reason")).to_contain_text("ledger books the round otherwise")


async def test_evidence_under_the_wrong_key_gets_one_sentence(verifier):
    assert await verifier.verify(as_lines(*Books().deposit(5).export())) == "This is the wrong key"
    assert len(await verifier.report()) == 2


async def test_the_houses_words_stay_text_and_fit_a_phone(verifier):
    books = Books()
    books.owner["player"] = MARKUP
    books.deposit(LONG_AMOUNT, MARKUP).deposit(1, "__proto__")
    books.post(MARKUP, "adj_1", MARKUP, reason=MARKUP * 100, available=-1)
    await verifier.page.set_viewport_size(NARROW_PHONE["viewport"])
    assert await verifier.verify(as_lines(*books.export()), house().pem) == "Verified, with warnings"
    await expect(verifier.page.locator("#debits p")).to_contain_text(f"1 {MARKUP}: the house booked it as")
    await expect(verifier.page.locator("#bank table")).to_have_count(2)
    assert await verifier.page.locator("img, b").count() == 0
    assert await verifier.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
