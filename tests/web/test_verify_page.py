"""The verifier page in Chromium. The `verifier` fixture also fails a test on any request or console error."""

import json

import httpx
import pytest
from playwright.async_api import expect

from cutcard.web.verify_page import verify_page
from tests.web.forger import SETTLEMENTS, Forger, as_lines
from tests.web.pages import HOUSE_KEY, VECTORS, VerifierPage, vector

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = '<img src=x onerror="document.title=1"></script><b>'


async def test_served_page_verifies_and_saves_itself_unchanged(browser, site):
    async with await browser.new_context() as context:
        served = VerifierPage(await context.new_page())
        await served.page.goto(f"{site}/verify")
        await expect(served.page.get_by_text("only as honest as the house")).to_be_visible()
        assert await served.verify(vector("honest-red-dog")) == "Verified"
        assert (served.requests, served.complaints) == ([f"{site}/verify"], [])
        async with served.page.expect_download() as saving:
            await served.page.get_by_role("link", name="Save this page").click()
        saved = await (await saving.value).path()
        assert saved.read_text(encoding="utf-8") == verify_page().html


async def test_routes_send_a_strict_policy_and_stay_out_of_the_schema(site):
    async with httpx.AsyncClient(base_url=site, trust_env=False) as client:
        page, module = await client.get("/verify"), await client.get("/static/fair/cut.js")
        assert "/verify" not in (await client.get("/openapi.json")).json()["paths"]
    policy = page.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'sha256-")
    assert "unsafe" not in policy
    assert module.headers["content-type"].startswith("text/javascript")
    assert module.headers["cache-control"] == "no-cache"


async def test_policy_blocks_injected_code_on_disk_too(verifier):
    await verifier.page.evaluate("document.body.setAttribute('style', 'display: none')")
    await expect(verifier.page.get_by_role("button", name="Verify")).to_be_visible()
    assert "Content Security Policy" in verifier.complaints.pop()


async def test_verdict_says_whose_fault_it_is(verifier):
    verdicts = {
        "short-paid": "The house is at fault",
        "edited-record": "The file does not check out",
        "uncut": "Verified, with warnings",
        "unreadable": "Some input is unreadable",
    }
    assert {name: await verifier.verify(vector(name)) for name in verdicts} == verdicts
    assert await verifier.verify("") == "Nothing to check"
    assert await verifier.verify(vector("uncut"), key="") == "A public key is needed"


async def test_proof_is_explained_card_by_card(verifier):
    text = vector("reversed")
    record = json.loads(text.split("\n")[0])["record"]
    await verifier.verify(text)
    page = verifier.page
    await expect(page.locator(".reason")).to_contain_text("has since reversed this round")
    await expect(page.locator(".deck").first).to_be_hidden()
    await page.get_by_text("Show the decks and each check").click()
    await expect(page.locator(".step-good")).to_have_count(7)
    cards = "(cards) => cards.map((card) => card.dataset.card).join(' ')"
    assert await page.locator(".deck").first.locator(".card").evaluate_all(cards) == record["deck"]
    assert await page.locator(".deck").last.locator(".dealt .card").evaluate_all(cards) == record["dealt"]
    await expect(page.get_by_text("Player: Pair of kings")).to_be_visible()
    await expect(page.locator(".hands").get_by_role("img", name="queen of hearts")).to_be_visible()
    assert (await verifier.rows(".step:last-child"))[0] == ["Ante", "10", "20", "20"]


async def test_every_vector_can_be_explained_up_to_its_fault(verifier):
    files = {path.name: path.read_bytes() for path in (VECTORS / "proofs").iterdir()}
    await verifier.choose({name: data for name, data in files.items() if "honest-three" not in name})
    await verifier.verify()
    page = verifier.page
    while await (more := page.locator("#proofs > button")).is_visible():
        await more.click()
    await page.locator(".proof").evaluate_all("(all) => all.forEach((proof) => { proof.open = true; })")
    await expect(page.locator(".steps")).to_have_count(await page.locator(".proof").count(), timeout=60_000)
    failed = await page.locator(".proof > summary .badge:not(.good)").count()
    assert await page.locator(".step-bad").count() == failed > 10
    assert await page.locator(".step-bad ~ .step-good").count() == 0


async def test_proof_of_a_replaced_deck_does_not_show_as_passed(verifier):
    assert await verifier.verify(vector("deck-replaced")) == "The house is at fault"
    await expect(verifier.page.locator(".step-bad")).to_contain_text("two different commitments for deck 1")
    assert await verifier.rows("#money") == []


async def test_files_as_windows_saves_them_give_the_same_money(verifier):
    text = vector("honest-odd-seeds")
    values = [json.loads(line) for line in text.split("\n") if line]
    assert await verifier.verify(text) == "Verified"
    money = await verifier.rows("#money")
    await verifier.choose(
        {
            "notepad.json": json.dumps(values[0], indent=4, ensure_ascii=False).encode("utf-8-sig"),
            "powershell.jsonl": text.replace("\n", "\r\n").encode("utf-16"),
            "big-endian.json": ("\ufeff" + json.dumps(values, ensure_ascii=False)).encode("utf-16-be"),
        }
    )
    assert await verifier.verify() == "Verified"
    assert await verifier.rows("#money") == money != []


async def test_dropped_key_and_history_verify_by_keyboard_and_an_edit_clears_the_verdict(verifier):
    page = verifier.page
    await page.evaluate(
        """(files) => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        [["house.pem", HOUSE_KEY], ["history.jsonl", vector("honest-rotation")]],
    )
    await expect(page.locator("#key-status code")).to_have_count(1)
    await page.get_by_role("button", name="Verify").press("Enter")
    await expect(page.locator("#verdict.good")).to_be_focused()
    await page.get_by_role("button", name="Remove history.jsonl").press("Enter")
    await expect(page.locator("#verdict")).to_have_count(0)


async def test_markup_in_a_seed_or_a_name_stays_text(verifier):
    house = Forger()
    names = {"player": MARKUP, "house": MARKUP, "table": MARKUP}
    proof = house.proof(SETTLEMENTS[0], seed=MARKUP, commitment=names, record={"currency": MARKUP})
    await verifier.choose({MARKUP: as_lines(proof, proof | {MARKUP: 1}).encode()})
    await verifier.verify(key=house.pem)
    await expect(verifier.page.locator("dd code").get_by_text(MARKUP, exact=True)).to_have_count(3)
    assert await verifier.page.locator("img, b").count() == 0


async def test_long_history_is_listed_a_page_at_a_time_and_fits_a_phone(verifier):
    house, page = Forger(), verifier.page
    proofs = [
        house.proof(case, seed=f"seed {index}", commitment={"player": f"player {index}"})
        for index, case in enumerate(SETTLEMENTS)
    ]
    await page.set_viewport_size({"width": 360, "height": 740})
    await verifier.choose({"history.jsonl": as_lines(*proofs).encode()})
    assert await verifier.verify(key=house.pem) == "Verified"
    await expect(page.locator(".proof")).to_have_count(25)
    await page.locator(".proof > summary").first.press("Enter")
    await expect(page.locator(".step")).to_have_count(7)
    assert await page.evaluate("document.documentElement.scrollWidth") == 360
    async with page.expect_download() as saving:
        await page.get_by_role("button", name="Save the report").click()
    report = json.loads((await (await saving.value).path()).read_text())
    lists = ["errors", "warnings", "unreadable", "unsigned_debits", "inclusions", "bank_statements"]
    assert report == {"ok": True, "proofs": len(proofs), "entries": 0} | {name: [] for name in lists}
