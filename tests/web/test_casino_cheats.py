"""A house that cheats with its real key, or lies on the wire, is caught, and leaves evidence."""

import json

import pytest
from playwright.async_api import expect

from cutcard.dealer.rounds import Round
from cutcard.ledger.entries import Origin
from cutcard.ledger.wallet import Wallet, open_wallet
from cutcard_verify.protocol.encoding import parse_amount
from tests.web.wire import cut_off, intercept, reload_cut_off, seeds_sent, tamper

pytestmark = pytest.mark.asyncio(loop_scope="session")

WINNING_CARDS = "Kh Kd 4c Qs 8d 3c"


def resign(casino, honest, **changes):
    honest.update(casino.house.keys.signed(honest["statement"] | changes))


async def evidence(tab):
    return [(error["code"], error["blame"]) for error in (await tab.verify("Download evidence"))["errors"]]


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
    await tab.reaches("betting")
    await tab.deal()
    await tab.click("Fold")
    assert await tab.stop_code("fault") == "balance"


@pytest.mark.parametrize("code", ["acceptance", "signature", "unreadable"])
async def test_the_seed_stays_secret_where_the_acceptance_is_wrong(casino, code):
    tab = await casino.seated()
    sent = seeds_sent(tab)
    seed = await tab.page.evaluate("localStorage['next seed']")
    changes = {
        "acceptance": lambda honest: resign(casino, honest, bets={"ante": "50"}),
        "signature": lambda honest: honest.update(signature="00" * 256),
        "unreadable": lambda honest: honest["statement"].update(bets={"ante": 5}),
    }
    await tamper(tab, "bet", lambda reply: changes[code](reply["acceptance"]))
    await tab.deal(then=None)
    assert await tab.stop_code("fault") == code
    account = (await tab.download("Download what this browser saw")).read_text()
    assert json.loads(account)["code"] == code
    assert seed not in account
    assert sent == []


async def test_cards_that_were_shown_must_be_those_in_the_proof(casino):
    tab = await casino.seated(cards=WINNING_CARDS)
    await tamper(tab, "seed", lambda reply: reply["cards"].update(player=["2c", "5d", "7h"]))
    await tab.deal()
    await tab.click("Fold")
    assert await tab.stop_code("fault") == "cards"
    account = json.loads((await tab.download("Download what this browser saw")).read_text())
    assert account["seen"]["round"]["cards"] == ["2c", "5d", "7h"]
    assert account["received"][0]["record"]["dealt"] == WINNING_CARDS


async def test_a_play_that_is_booked_as_a_fold_is_caught(casino):
    tab = await casino.seated(cards=WINNING_CARDS)
    await intercept(tab, "decision", lambda route: route.continue_(post_data={"action": "fold"}))
    await tab.deal()
    await tab.click("Play")
    assert await tab.stop_code("fault") == "decision"


@pytest.mark.parametrize(
    ("code", "changes"),
    [("fork", {"deck_hash": "f" * 64}), ("seat", {"player": "ply_other"}), ("rules", {"rules": "f" * 64})],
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
    assert [warning["code"] for warning in (await tab.verify("Download evidence"))["warnings"]] == [
        "unsettled"
    ]


async def test_a_round_that_is_voided_after_its_seed_left_pauses_play(casino):
    tab = await casino.seated(cards=WINNING_CARDS)
    lost = await cut_off(tab, "seed", arrives=False)
    await tab.deal(then=None)
    await lost.wait()
    sealed = (await tab.player.seat())["round"]
    await casino.api.post(f"/v1/rounds/{sealed['id']}/void", {"reason": "malfunction"})
    await reload_cut_off(tab)
    assert await tab.stop_code("surprise") == "voided"
    assert [warning["code"] for warning in (await tab.verify("Download evidence"))["warnings"]] == ["voided"]
    await tab.click("I understand, go on", "betting")
    await tab.deal()


async def test_a_restore_pauses_play_and_the_new_epoch_can_be_played(casino):
    tab = await casino.seated()
    casino.is_honest = False
    async with casino.house.transaction(exclusive=True) as transaction:
        transaction.write("UPDATE house SET epoch = epoch + 1")
        transaction.write("INSERT INTO epochs (epoch) SELECT epoch FROM house")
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
    assert await tab.stop_code("surprise") == "new-key"
    await expect(tab.page.get_by_role("alert")).to_contain_text(key)
    await tab.click("I understand, go on", "deciding")
    await tab.click("Fold", "ended")
    assert await tab.verify_journal() == 2


@pytest.mark.parametrize(("currency", "part"), [("ETH", "available"), ("USDT", "withdraw_only")])
async def test_a_round_moves_no_other_currency_or_part_of_the_balance(casino, currency, part):
    tab = await casino.seated(player=await casino.api.new_player({"USDT": "1000", "ETH": "2"}))
    await tab.deal()

    def add_entry(page):
        last = page["entries"][-1]
        nothing = {"available": "0", "held": "0"}
        before = last["balance"] if currency == "USDT" else nothing | {"available": "2"}
        change, after = nothing | {part: "-1"}, before | {part: str(int(before.get(part, "0")) - 1)}
        page["entries"].append(last | {"currency": currency, "change": change, "balance": after})

    await tamper(tab, "ledger", add_entry)
    await tab.click("Fold")
    assert await tab.stop_code("fault") == "balance"
    await expect(tab.page.get_by_role("alert")).to_contain_text("money that was no part of it")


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
    assert await tab.verify_journal() == 2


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
    casino.is_honest = False

    async def restore(route):
        async with casino.house.transaction(exclusive=True) as transaction:
            transaction.write("UPDATE house SET epoch = epoch + 1")
            transaction.write("INSERT INTO epochs (epoch) SELECT epoch FROM house")
        page = await (await route.fetch()).json()
        await route.fulfill(json=page | {"entries": []})

    await intercept(tab, "ledger", restore)
    await tab.click("Fold")
    assert await tab.stop_code("surprise") == "restored"
    assert (await tab.verify("Download evidence"))["proofs"] == 1
