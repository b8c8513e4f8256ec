"""What the verifier page tells a player who knows no cryptography."""

import json
import random
import re

import pytest
from playwright.async_api import expect

from cutcard.client.phrase import new_phrase
from tests.support.signing import signing_player
from tests.web import mutations, signed_mutations
from tests.web.forger import (
    EXPIRED,
    FOLDED,
    NEVER_DEALT,
    NINETY_DAYS_ON,
    PLAYER,
    RAISE,
    STRANGER,
    VOIDED,
    WIN,
    Forger,
    as_lines,
)
from tests.web.pages import HOUSE_KEY, VerifierPage, evidence_line, relay_line, vector
from tests.web.visiting import axe_violations

pytestmark = pytest.mark.asyncio(loop_scope="session")

HOUSE = Forger()
NEIGHBOURS = RAISE | {"cards": "2s 3d", "decision": None, "bets": {"ante": "10"}, "returns": {"ante": "10"}}
RESHUFFLED = {"ending": "reshuffled", "currency": None, "client_seed": None, "dealt": "", "decision": None}
RESHUFFLED |= {"bets": {}, "returns": {}}

FIRST, FIXED = "good: The deck was fixed first.", "good: The deck was fixed."
CUT, CARDS = "good: You cut it.", "good: These cards came off it."
PLAYED, HEARSAY = "good: You chose to play.", "plain: The house says that you chose to play."
NO_CARD, NO_CHOICE = "plain: No card came off it.", "plain: There was nothing to choose."
UNDECIDED = "warn: No choice is on record."
PAID, UNPAID, REFUNDED = "good: 40 USDT was paid.", "good: Nothing was paid.", "warn: Your 10 USDT came back."


def signed(case=WIN, **changes):
    return HOUSE.proof(case, player=PLAYER, **changes)


async def test_five_lines_say_what_each_kind_of_round_shows(verifier):
    stories = [
        (signed(), [FIRST, CUT, CARDS, PLAYED, PAID]),
        (signed(record=FOLDED), [FIRST, CUT, CARDS, "good: You chose to fold.", UNPAID]),
        (
            signed(RAISE),
            [FIRST, CUT, CARDS, "good: You chose to raise by 4 USDT.", "good: 28 USDT was paid."],
        ),
        (signed(NEIGHBOURS), [FIRST, CUT, CARDS, NO_CHOICE, "good: 10 USDT was paid."]),
        (signed(record=EXPIRED | {"time": NINETY_DAYS_ON}), [FIRST, CUT, CARDS, UNDECIDED, UNPAID]),
        (signed(record=NEVER_DEALT), [FIRST, "warn: It was never cut.", NO_CARD, NO_CHOICE, REFUNDED]),
        (HOUSE.proof(WIN), [FIXED, CUT, CARDS, HEARSAY, PAID]),
        (HOUSE.proof(WIN, sealed=False), [FIXED, "warn: You cut it.", CARDS, HEARSAY, PAID]),
        (
            HOUSE.proof(WIN, seed=None, sealed=False),
            [FIXED, "warn: You did not cut it.", CARDS, HEARSAY, PAID],
        ),
        (HOUSE.proof(WIN, record=VOIDED), [FIXED, CUT, CARDS, UNDECIDED, REFUNDED]),
        (
            HOUSE.proof(WIN, sealed=False, record=RESHUFFLED),
            [FIXED, "plain: Nobody cut it.", NO_CARD, NO_CHOICE, "plain: Nothing was staked or paid."],
        ),
    ]
    for proof, story in stories:
        assert (await verifier.verify(as_lines(proof), HOUSE.pem)).startswith("Verified")
        assert await verifier.story() == story


async def test_failed_round_fails_on_one_line_and_claims_nothing_after_it(verifier):
    unsigned_bet = [FIXED, "bad: You did not sign this bet."]
    stories = [
        ([signed() | {"decision": None}], []),
        ([signed(commitment={"deck_hash": "0" * 64})], ["bad: The house changed the deck."]),
        ([signed(bet={"signer": STRANGER})], unsigned_bet),
        ([HOUSE.proof(WIN), HOUSE.account()], unsigned_bet),
        ([HOUSE.proof(WIN, player=STRANGER)], [FIXED, "warn: Your key did not sign this bet."]),
        (
            [HOUSE.proof(WIN, sealed=False, record=RESHUFFLED | {"bets": {"ante": "1"}})],
            [FIXED, "bad: The round broke the rules."],
        ),
        ([signed(record={"dealt": "2c 3d xx"})], [FIRST, CUT, "bad: These cards did not come off it."]),
        ([signed(decision={"dealt": "2c 3d 7h"})], [FIRST, CUT, "bad: You were shown other cards."]),
        (
            [signed(record=FOLDED, decision={"decision": "play"})],
            [FIRST, CUT, CARDS, "bad: This is not what you signed for."],
        ),
        ([signed(record=VOIDED)], [FIRST, CUT, CARDS, "bad: The round broke the rules."]),
        ([signed(record={"returns": {}})], [FIRST, CUT, CARDS, PLAYED, "bad: The payment is wrong."]),
    ]
    for lines, opening in stories:
        await verifier.verify(as_lines(*lines), HOUSE.pem, PLAYER.hex)
        story = await verifier.story()
        assert story[: len(opening)] == opening
        assert all(line.startswith("skipped: ") for line in story[len(opening) :])
        await expect(verifier.page.locator(".step-bad")).to_have_count(1)


async def test_any_forgery_can_be_told_with_one_failed_line(fair):
    makers = [mutations.signed_lie, mutations.unfinished, signed_mutations.false_record]
    makers += [signed_mutations.false_consent, signed_mutations.timed_out]
    text = "".join(make(random.Random(seed), HOUSE) for make in makers for seed in range(30))
    told = await fair(
        """const { storyOf } = await import("/static/ui/story.js");
        const { checkProof } = await import("/static/fair/proof.js");
        const keys = await fair.KeyRing.fromPem(given[0]);
        return Promise.all(given[1].trim().split("\\n").map(JSON.parse).map(async (proof) => {
            const fault = await checkProof(proof, keys);
            return [fault?.blame ?? null, await storyOf(proof, fault, false)];
        }));""",
        [HOUSE.pem, text],
    )
    assert {blame for blame, _ in told} == {None, "file", "house"}
    for blame, story in told:
        assert len(story) == 5
        assert [line["tone"] for line in story].count("bad") == (blame == "house")
        assert not re.search("undefined|null", json.dumps(story))


async def test_browser_that_played_an_unsigned_round_vouches_for_it(fair):
    titles = await fair(
        """const { storyOf } = await import("/static/ui/story.js");
        return (await storyOf(given, null, true)).map(({ tone, title }) => `${tone}: ${title}`);""",
        HOUSE.proof(WIN),
    )
    assert titles == [FIRST, CUT, CARDS, PLAYED, PAID]


async def test_export_of_a_real_house_verifies_under_the_players_key(casino):
    player = await signing_player(casino.api)
    for table in ("three-card", "red-dog"):
        await player.play({"ante": "5"}, table)
    export, key = await player.export(), await casino.api.first_public_key()
    page = (await casino.visit("/verify")).page
    served = VerifierPage(page)
    assert await served.verify(export, key, player.secrets.play.key.hex) == "Verified"
    await page.locator(".proof > summary").first.click()
    assert (await served.story())[:4] == [FIRST, CUT, CARDS, PLAYED]
    assert await axe_violations(page) == []


async def test_round_opens_on_the_hand_and_fits_one_screen_of_a_phone(verifier):
    await verifier.page.set_viewport_size({"width": 360, "height": 640})
    await verifier.verify(as_lines(signed()), HOUSE.pem, PLAYER.hex)
    view = verifier.page.locator(".proof-view")
    await expect(view.locator(".card:visible")).to_have_count(6)
    words = await view.inner_text()
    assert "You staked 20, and won 20." in words
    assert "You and the house both signed this round" in words
    assert not re.search("SHA|hash|salt|seed|commit|digest", words)
    assert (await view.bounding_box())["height"] < 640
    await view.get_by_text("Show the decks and each check").click()
    await expect(view.locator(".step-good:visible")).to_have_count(8)
    assert await verifier.page.evaluate("document.documentElement.scrollWidth") == 360


async def test_wrong_key_gets_one_sentence(verifier):
    await verifier.verify(vector("honest-three-card"), HOUSE.pem)
    assert await verifier.report() == [
        "This is the wrong key",
        "This key did not sign these proofs; to get the one that did, "
        "press Download key on the History page where you played.",
    ]


async def test_one_missing_key_of_two_gets_one_row(verifier):
    text = vector("honest-three-card") + as_lines(signed())
    assert await verifier.verify(text, HOUSE.pem) == "A key is missing"
    await expect(verifier.page.locator("#errors li")).to_have_count(1)
    await expect(verifier.page.locator(".proof")).to_have_count(1)


async def test_file_of_another_kind_gets_one_sentence(verifier):
    others = {
        "photo.png": await verifier.page.screenshot(),
        "rounds.csv": b"table,result\r\nred-dog,10\r\n",
        "log.jsonl": b'{"level": "info"}\n' * 50,
    }
    for name, data in others.items():
        await verifier.choose({name: data})
        await verifier.verify()
        assert await verifier.report() == [
            "This is the wrong file",
            f"There are no Cutcard proofs in {name}; to get yours, "
            "press Download journal on the History page where you played.",
        ]
        assert await verifier.verify(vector("honest-red-dog")) == "Some input is unreadable"
        await expect(verifier.page.locator("#unreadable li")).to_have_count(1)
        await verifier.page.get_by_role("button", name="Remove").click()
    picture = {"name": "photo.png", "mimeType": "image/png", "buffer": others["photo.png"]}
    await verifier.page.get_by_label("Choose key files").set_input_files(picture)
    await expect(verifier.page.locator("#verdict p")).to_contain_text("press Download key")


async def test_play_key_is_read_however_it_was_pasted(verifier):
    text = as_lines(signed())
    wrapped = f" {PLAYER.hex[:40].upper()}\r\n{PLAYER.hex[40:]} "
    for typed in (wrapped, json.dumps(PLAYER.hex), f"{STRANGER.hex},\n{PLAYER.hex}"):
        assert await verifier.verify(text, HOUSE.pem, typed) == "Verified"
    assert await verifier.verify(text, HOUSE.pem, STRANGER.hex) == "Not signed by your key"
    assert await verifier.verify(text, HOUSE.pem, PLAYER.hex[1:]) == "This is not a play key"
    for secret in (new_phrase(), "ccs_" + "0" * 64):
        await verifier.verify(text, HOUSE.pem, secret)
        assert "looks like a secret" in (await verifier.report())[1]


async def test_verdict_says_what_the_play_key_did_not_confirm(verifier):
    await verifier.verify(as_lines(signed()), HOUSE.pem)
    assert (await verifier.report())[1].endswith("give your play key.")
    await verifier.verify(as_lines(HOUSE.proof(WIN)), HOUSE.pem, PLAYER.hex)
    assert (await verifier.report())[1].endswith("Your key says nothing of 1 unsigned round.")


async def test_evidence_speaks_first_and_is_never_plainly_verified(verifier):
    summary = "Signatures cannot show this fault. <b>Another</b> card was shown."
    honest, forged = signed(), signed(record=VOIDED)
    repeated = [evidence_line(summary), evidence_line(summary, seen={"again": True})]
    verdicts = [
        ([honest, relay_line(signed=honest["decision"])], HOUSE.pem, "The reported fault is unproved"),
        ([], HOUSE.pem, "The reported fault is unproved"),
        ([forged], HOUSE.pem, "The house is at fault"),
        ([honest], HOUSE_KEY, "This is the wrong key"),
    ]
    for lines, key, verdict in verdicts:
        assert await verifier.verify(as_lines(*repeated, *lines), key) == verdict
        heading = "The file says, in its own words, which nobody signed"
        assert (await verifier.report())[:3] == [heading, summary, verdict]
        await expect(verifier.page.get_by_text(heading)).to_be_in_viewport()


async def test_lines_that_the_house_never_signed_are_not_verified(verifier):
    assert await verifier.verify(as_lines(signed()["bet"], relay_line()), HOUSE.pem) == "Nothing to check"


async def test_browser_without_ed25519_blames_nobody(verifier):
    await verifier.page.evaluate(
        """() => {
            const importKey = crypto.subtle.importKey.bind(crypto.subtle);
            crypto.subtle.importKey = (form, key, algorithm, ...rest) =>
                importKey(form, key, algorithm === "Ed25519" ? "unknown" : algorithm, ...rest);
        }"""
    )
    assert await verifier.verify(as_lines(signed()), HOUSE.pem) == "The check could not finish"
    assert "use a newer one" in (await verifier.report())[1]
