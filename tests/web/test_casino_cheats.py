"""A house that cheats with its real key, or lies on the wire, is caught, and leaves evidence."""

import asyncio

import pytest
from playwright.async_api import expect

from cutcard.dealer import transitions
from cutcard.dealer.round_rows import update_round
from cutcard.dealer.rounds import Round
from cutcard.dealer.step import load_round
from cutcard.ledger.entries import Origin
from cutcard.ledger.wallet import Wallet, open_wallet
from cutcard_verify.protocol.encoding import parse_amount
from tests.support.api import Player
from tests.support.signing import SigningPlayer
from tests.web.casino import either_account
from tests.web.wire import cut_off, intercept, reload_cut_off, seeds_sent, tamper

pytestmark = pytest.mark.asyncio(loop_scope="session")

WINNING_CARDS = "Kh Kd 4c Qs 8d 3c"


def take_any_signature(monkeypatch):
    monkeypatch.setattr("cutcard.dealer.actions.check_signed", lambda *_, **__: None)


async def set_play_key(casino, player, key):
    async with casino.house.transaction(player.id) as transaction:
        transaction.write("UPDATE players SET play_key = ? WHERE id = ?", key, player.id)


def resign(casino, honest, **changes):
    honest.update(casino.house.keys.signed(honest["statement"] | changes))


async def evidence(tab):
    """The errors that the verifier finds. Where none is the house's, the file must begin by saying so."""
    (first, *_), report = await tab.evidence()
    errors = [(error["code"], error["blame"]) for error in report["errors"]]
    is_proved = any(blame == "house" for _, blame in errors)
    assert first["summary"].startswith("Signatures cannot show this fault.") != is_proved
    assert errors or "unproved" in [warning["code"] for warning in report["warnings"]]
    return errors


async def warnings(tab):
    return [warning["code"] for warning in (await tab.verify("Download evidence"))["warnings"]]


@pytest.mark.parametrize(
    ("code", "edit"),
    [
        ("payout", {"returns": {"ante": "5", "play": "5"}}),
        ("dealt", {"dealt": "Kh Kd 4c As Ad 3c"}),
        ("deck-hash", {"salt": "0" * 64}),
    ],
)
async def test_a_signed_false_record_stops_play_with_evidence_against_the_house(
    casino, monkeypatch, code, edit
):
    tab = await casino.seated(cards=WINNING_CARDS)
    await tab.deal()
    honest = Round.record.func
    casino.is_honest = False
    monkeypatch.setattr(Round, "record", property(lambda played: honest(played) | edit))
    await tab.click("Play")
    assert await tab.stop_code("fault") == code
    await expect(tab.marks).to_have_count(0)
    assert await evidence(tab) == [(code, "house")]


async def test_a_house_that_pays_less_than_its_proof_is_stopped_at_every_table(casino, monkeypatch):
    tab = await casino.seated(cards=WINNING_CARDS)
    await tab.deal()
    honest = Wallet.capture
    skim = 10**12
    casino.is_honest = False

    def pay_less(wallet, origin, reservation, shares):
        honest(wallet, origin, reservation, shares | {"house": shares["house"] + skim})

    monkeypatch.setattr(Wallet, "capture", pay_less)
    await tab.click("Play")
    assert await tab.stop_code("fault") == "balance"
    await expect(tab.page.get_by_role("alert")).to_contain_text("by +9.999999 USDT, but its proof says +10")
    await expect(tab.button("I understand, go on")).to_have_count(0)
    assert await evidence(tab) == [("booking", "house")]
    await tab.click("Lobby")
    await tab.page.reload()
    await tab.sit("red-dog", phase="stopped")
    await expect(tab.button("Deal")).to_be_disabled()


@pytest.mark.parametrize("days_away", [0, 2])
async def test_a_balance_that_shrinks_with_no_ledger_entry_is_caught(casino, days_away):
    tab = await casino.seated()
    casino.is_honest = False
    async with casino.house.transaction(tab.player.id) as transaction:
        transaction.write("UPDATE balances SET available = '999' WHERE player = ?", tab.player.id)
    await tab.set_clock(days_away * 86_400)
    await tab.page.reload()
    assert await tab.stop_code("fault") == "balance"
    await expect(tab.balance).to_have_text("1,000")
    assert await evidence(tab) == [("ledger-sum", "house")]


@pytest.mark.parametrize("is_first_visit", [True, False])
async def test_the_balance_that_is_shown_is_the_one_that_was_checked(casino, is_first_visit):
    tab = await casino.visit("about:blank", await casino.new_player())
    if not is_first_visit:
        await tab.page.goto("/#/table/three-card")
        await tab.reaches("betting")
        await tab.page.goto("about:blank")
    await tamper(tab, "balances", lambda reply: reply["balances"]["USDT"].update(available="900"))
    await tab.page.goto("/#/history")
    await expect(tab.page.get_by_role("alert")).to_contain_text(
        "USDT balance as 900, but its ledger says 1,000"
    )
    await expect(tab.balance).to_have_text("1,000")
    await expect(tab.page.locator("#balance-label")).to_have_text("✕ Disputed")
    assert await evidence(tab) == []
    assert "would not sign the figures that it showed" in (await tab.evidence())[0][0]["summary"]
    await tab.page.goto("/#/table/three-card")
    assert await tab.stop_code("fault") == "balance"


@pytest.mark.parametrize("code", ["bet", "acceptance", "signature", "unreadable"])
async def test_the_seed_stays_secret_where_the_acceptance_is_wrong(casino, code):
    tab = await casino.seated()
    await tab.page.evaluate("localStorage.removeItem('next seed')")
    sent = seeds_sent(tab)
    changes = {
        "acceptance": lambda honest: resign(casino, honest, reserved="0"),
        "bet": lambda honest: resign(casino, honest, bets={"ante": "50"}),
        "signature": lambda honest: honest.update(signature="00" * 256),
        "unreadable": lambda honest: honest["statement"].update(bets={"ante": 5}),
    }
    await tamper(tab, "bet", lambda reply: changes[code](reply["acceptance"]))
    await tab.deal(then=None)
    assert await tab.stop_code("fault") == code
    errors = {"signature": [("signature", "file")], "unreadable": []}.get(code, [("consent", "house")])
    assert await evidence(tab) == errors
    text = (await tab.download("Download evidence")).read_text()
    assert tab.player.seed_of((await tab.player.seat())["round"]) not in text
    assert tab.player.secrets.play.text not in text
    assert tab.player.key not in text
    assert sent == []


@either_account
async def test_a_changed_card_stops_play_and_marks_its_round_as_the_one_that_failed(casino, signed):
    tab = await casino.seated(signed=signed)
    await tab.deal()
    await tab.click("Fold", "ended")
    await tab.stack(WINNING_CARDS)
    await tamper(tab, "seed", lambda reply: reply["cards"].update(player=["Kh", "5d", "4c"]))
    await tab.click("Deal", "deciding")
    await tab.click("Fold")
    assert await tab.stop_code("fault") == "cards"
    assert await evidence(tab) == []
    (first, *_), _ = await tab.evidence()
    assert "Kh 5d 4c, but the house now says Kh Kd 4c" in first["summary"]
    if signed:
        # The house refused a decision on false cards, so the round is still there to finish.
        await tab.player.decide((await tab.player.seat())["round"], "play")

    await tab.go("History")
    await expect(tab.page.locator("tbody button")).to_have_text(["✕ Failed", "✓ Checked"])
    await tab.click("✕ Failed")
    await expect(tab.dialog).to_contain_text("You were shown the cards Kh 5d 4c")


async def test_a_house_that_takes_a_decision_on_false_cards_has_signed_for_its_fault(casino, monkeypatch):
    tab = await casino.seated(cards=WINNING_CARDS)
    await tamper(tab, "seed", lambda reply: reply["cards"].update(player=["2c", "5d", "7h"]))
    await tab.deal()
    casino.is_honest = False
    take_any_signature(monkeypatch)
    await tab.click("Fold")
    assert await tab.stop_code("fault") == "consent"
    assert await evidence(tab) == [("consent", "house")]


@either_account
async def test_a_play_that_is_booked_as_a_fold_is_caught(casino, monkeypatch, signed):
    tab = await casino.seated(cards=WINNING_CARDS, signed=signed)
    await tab.deal()
    casino.is_honest = False
    take_any_signature(monkeypatch)

    async def fold_instead(route):
        await route.continue_(post_data=route.request.post_data_json | {"action": "fold"})

    await intercept(tab, "decision", fold_instead)
    await tab.click("Play")
    assert await tab.stop_code("fault") == ("consent" if signed else "decision")
    assert await evidence(tab) == ([("consent", "house")] if signed else [])


@pytest.mark.parametrize("code", ["consent", "player-key"])
async def test_a_round_that_the_house_invents_is_caught(casino, code):
    tab = await casino.seated()
    await tab.click("Shuffle", "betting")
    casino.is_honest = False
    impostor = SigningPlayer(tab.player, casino.house.id)
    stolen = impostor.secrets.play.key.hex if code == "player-key" else None
    await set_play_key(casino, tab.player, stolen)
    await (impostor.play({"ante": "100"}) if stolen else Player.play(tab.player, {"ante": "100"}))
    await set_play_key(casino, tab.player, tab.player.secrets.play.key.hex)
    # It covers its tracks by signing for the keys again, from the present deck.
    decks = {"three-card": (await tab.player.seat())["commitment"]["statement"]["number"]}
    await tamper(tab, "account", lambda reply: resign(casino, reply["account"], decks=decks))
    await tab.page.reload()
    assert await tab.stop_code("fault") == code
    assert await evidence(tab) == ([] if stolen else [("consent", "house")])
    await tab.go("History")
    await expect(tab.page.locator("tbody button")).to_have_text(["✕ Failed"])


@pytest.mark.parametrize(
    ("code", "changes"),
    [("fork", {"deck_hash": "f" * 64}), ("player", {"player": "ply_other"}), ("rules", {"rules": "f" * 64})],
)
async def test_a_commitment_must_be_the_one_signed_for_this_seat(casino, code, changes):
    tab = await casino.seated()
    await tamper(tab, "seat", lambda reply: resign(casino, reply["commitment"], **changes))
    await tab.page.reload()
    assert await tab.stop_code("fault") == code
    if code == "fork":
        assert await evidence(tab) == [("fork", "house")]


async def test_a_house_that_forgets_an_accepted_bet_is_caught(casino):
    tab = await casino.seated()
    await tab.deal()
    await tamper(tab, "seat", lambda reply: reply.update(round=None))
    await tab.page.reload()
    assert await tab.stop_code("fault") == "forgotten"
    assert await warnings(tab) == ["unsettled", "unproved"]


async def test_an_unsigned_round_that_is_voided_once_its_seed_has_left_stops_play(casino):
    tab = await casino.seated(cards=WINNING_CARDS, signed=False)
    lost = await cut_off(tab, "seed", arrives=False)
    await tab.deal(then=None)
    await lost.wait()
    sealed = (await tab.player.seat())["round"]
    await casino.api.post(f"/v1/rounds/{sealed['id']}/void", {"reason": "malfunction"})
    await reload_cut_off(tab)
    assert await tab.stop_code("fault") == "voided"
    assert await warnings(tab) == ["voided", "unproved"]


async def test_a_house_that_voids_a_signed_round_has_signed_for_its_fault(casino):
    tab = await casino.seated(cards=WINNING_CARDS)
    await tab.deal()
    dealt = (await tab.player.seat())["round"]
    casino.is_honest = False
    async with casino.house.transaction(tab.player.id) as transaction:
        step, current = await load_round(casino.house, transaction, tab.player.id, dealt["id"])
        await transitions.void(step, current, "malfunction")
        update_round(transaction, current)
    await tab.click("Play")
    assert await tab.stop_code("fault") == "illegal"
    assert await evidence(tab) == [("illegal", "house")]


async def restore(casino):
    casino.is_honest = False
    async with casino.house.transaction(exclusive=True) as transaction:
        transaction.write("UPDATE house SET epoch = epoch + 1")
        transaction.write("INSERT INTO epochs (epoch) SELECT epoch FROM house")


async def lose_keys(casino):
    """As a backup from before they were registered would have it."""
    casino.is_honest = False
    async with casino.house.transaction(exclusive=True) as transaction:
        transaction.write("UPDATE players SET play_key = NULL, withdrawal_key = NULL")
        transaction.write("DROP TRIGGER account_statements_no_delete")
        transaction.write("DELETE FROM account_statements")


async def test_keys_that_a_restore_lost_are_registered_again(casino):
    tab = await casino.seated()
    await restore(casino)
    await lose_keys(casino)
    await tab.deal(then=None)
    assert await tab.stop_code("surprise") == "restored"
    await tab.click("I understand, go on", "betting")
    account = (await tab.player.get("/v1/me/signing-keys"))["account"]["statement"]
    assert account["play_key"] == tab.player.secrets.play.key.hex
    await tab.click("Deal", "deciding")
    await tab.click("Fold", "ended")


async def test_keys_that_are_dropped_with_no_restore_stop_play(casino):
    tab = await casino.seated()
    await lose_keys(casino)
    await tab.page.reload()
    assert await tab.stop_code("fault") == "account"


async def test_an_account_statement_for_other_keys_pauses_play(casino):
    tab = await casino.seated()
    other = SigningPlayer(tab.player, casino.house.id).secrets.withdrawal.hex
    await tamper(tab, "account", lambda reply: resign(casino, reply["account"], withdrawal_key=other))
    await tab.page.reload()
    assert await tab.stop_code("surprise") == "keys-changed"
    assert await warnings(tab) == ["rekeyed", "unproved"]


@pytest.mark.parametrize("changes", [{"decks": {"three-card": 10**9}}, {"epoch": "2001-01-01T00:00:00.000Z"}])
async def test_an_account_statement_that_does_not_cover_the_deck_stops_play(casino, changes):
    tab = await casino.visit("about:blank", await casino.new_player())
    await tamper(tab, "account", lambda reply: resign(casino, reply["account"], **changes))
    await tab.page.goto("/#/table/three-card")
    assert await tab.stop_code("fault") == "account"
    await expect(tab.page.get_by_role("alert")).to_contain_text("does not cover deck 1")


async def test_a_house_that_never_signs_for_the_keys_stops_play(casino):
    tab = await casino.visit("about:blank", await casino.new_player())
    await tamper(tab, "account", lambda reply: reply.update(account=None))
    await tab.page.goto("/#/table/three-card")
    assert await tab.stop_code("fault") == "account"


async def test_an_account_statement_that_is_newer_than_the_deck_in_hand_accuses_nobody(casino):
    tab = await casino.visit("about:blank", await casino.new_player())
    seated, plays = [], []
    tab.page.on("response", lambda response: response.url.endswith("/seat") and seated.append(response))

    async def play():
        await tab.player.play({"ante": "1"})
        return {"three-card": (await tab.player.seat())["commitment"]["statement"]["number"]}

    async def sign_again(route):
        """Other parts of the page ask too. One round is played, once the page has a deck in hand."""
        if not seated:
            await route.fallback()
            return
        if not plays:
            plays.append(asyncio.create_task(play()))
        decks = await plays[0]
        reply = await tab.player.get("/v1/me/signing-keys")
        resign(casino, reply["account"], decks=decks)
        await route.fulfill(json=reply)

    await intercept(tab, "account", sign_again)
    await tab.page.goto("/#/table/three-card")
    await expect(tab.marks).not_to_have_count(0)
    await tab.reaches("betting")
    await expect(tab.page.get_by_role("button", name="Deck 2, signed")).to_be_visible()
    assert (await seated[0].json())["commitment"]["statement"]["number"] == 1


async def test_a_restore_pauses_play_and_the_new_epoch_can_be_played(casino):
    tab = await casino.seated(signed=False)
    await restore(casino)
    await tab.deal(then=None)
    assert await tab.stop_code("surprise") == "restored"
    await tab.click("I understand, go on", "betting")
    await tab.click("Deal", "deciding")
    await tab.click("Fold", "ended")


async def test_a_signed_rotation_is_followed_and_an_unsigned_key_needs_the_players_word(casino):
    async def rotate(leaked):
        key = (await casino.api.post("/v1/house/keys", {"kind": "signing"}))["key"]
        await casino.api.post("/v1/house/keys/rotate", {"kind": "signing", "key": key, "leaked": leaked})
        return key

    tab = await casino.seated()
    await tab.deal()
    key = await rotate(leaked=False)
    await tab.click("Fold", "ended")
    await expect(tab.page.locator("#fingerprint")).to_have_attribute("title", key)
    assert await tab.verify_journal() == 1

    key = await rotate(leaked=True)
    await tab.click("Deal")
    assert await tab.stop_code("surprise") == "untrusted-key"
    await expect(tab.page.get_by_role("alert")).to_contain_text(key)
    await tab.click("I understand, go on", "deciding")
    await tab.click("Fold", "ended")
    assert await tab.verify_journal() == 2


@pytest.mark.parametrize(
    ("currency", "part", "words"),
    [("ETH", "available", "no part of it"), ("USDT", "withdraw_only", "but its ledger says")],
)
async def test_a_round_moves_no_other_currency_or_part_of_the_balance(casino, currency, part, words):
    tab = await casino.seated(player=await casino.new_player({"USDT": "1000", "ETH": "2"}))
    await tab.deal()

    def add_entry(page):
        last = (page["entries"] or [None])[-1]
        if not last or last["cause"] != "settlement":
            return
        nothing = {"available": "0", "held": "0"}
        before = last["balance"] if currency == "USDT" else nothing | {"available": "2"}
        change, after = nothing | {part: "-1"}, before | {part: str(int(before.get(part, "0")) - 1)}
        page["entries"].append(last | {"currency": currency, "change": change, "balance": after})

    await tamper(tab, "ledger", add_entry)
    await tab.click("Fold")
    assert await tab.stop_code("fault") == "balance"
    await expect(tab.page.get_by_role("alert")).to_contain_text(words)


async def test_a_reversed_win_pauses_play_however_many_entries_follow_it(casino):
    tab = await casino.seated(cards=WINNING_CARDS)
    await tab.deal()
    await tab.click("Play", "ended")
    (won,) = (await tab.player.get("/v1/rounds"))["rounds"]
    await casino.api.post(f"/v1/rounds/{won['id']}/reverse", {"reason": "malfunction"})
    for _ in range(2):
        await casino.api.deposit(tab.player, "1")
    await tab.click("Deal", "deciding")
    await tab.click("Fold")
    assert await tab.stop_code("surprise") == "reversed"
    await expect(tab.page.get_by_role("alert")).to_contain_text(won["id"])
    await tab.click("I understand, go on", "ended")
    assert await tab.verify_journal(warnings=["voided"]) == 2


async def test_a_reversal_that_the_house_has_not_signed_stops_play(casino):
    tab = await casino.seated(cards=WINNING_CARDS)
    await tab.deal()
    await tab.click("Play", "ended")
    (won,) = (await tab.player.get("/v1/rounds"))["rounds"]
    casino.is_honest = False
    async with casino.house.transaction(tab.player.id) as transaction:
        wallet = await open_wallet(transaction, tab.player.id, "USDT")
        taken = parse_amount("10")
        wallet.post(
            Origin("reversal", won["id"], casino.house.clock()), {"available": -taken, "house": taken}
        )
    await tab.click("Deal", "deciding")
    await tab.click("Fold")
    assert await tab.stop_code("fault") == "balance"
    await expect(tab.page.get_by_role("alert")).to_contain_text("has signed no reversal")


async def test_a_debit_is_named_though_it_is_called_play_or_buried_under_later_entries(casino):
    tab = await casino.seated()
    casino.is_honest = False
    async with casino.house.transaction(tab.player.id) as transaction:
        wallet = await open_wallet(transaction, tab.player.id, "USDT")
        for cause, taken in (("settlement", parse_amount("40")), ("adjustment", parse_amount("9"))):
            wallet.post(
                Origin(cause, "rnd_unplayed", casino.house.clock()), {"available": -taken, "house": taken}
            )
    for _ in range(2):
        await casino.api.deposit(tab.player, "1")
    await tab.deal()
    await tab.click("Fold", "ended")
    await expect(tab.hint).to_have_text(
        "Also in your ledger: other rounds −40 USDT, adjustment −9 USDT, deposit +2 USDT."  # noqa: RUF001
    )


async def test_a_restore_that_loses_a_round_just_before_its_ledger_is_read_is_no_fault(casino):
    tab = await casino.seated()
    await tab.deal()

    async def lose_the_round(route):
        page = await (await route.fetch()).json()
        if any(entry["cause"] == "settlement" for entry in page["entries"]) and casino.is_honest:
            await restore(casino)
            page["entries"] = []
        await route.fulfill(json=page)

    await intercept(tab, "ledger", lose_the_round)
    await tab.click("Fold")
    assert await tab.stop_code("surprise") == "restored"
    assert (await tab.verify("Download evidence"))["proofs"] == 1
