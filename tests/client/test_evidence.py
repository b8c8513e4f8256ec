"""The one file that a stop or a stall leaves."""

import json

import pytest

from cutcard.client import CheatingError, ClientError, UnreachableError, new_phrase
from cutcard.client.secrets import Secrets
from cutcard_verify.protocol.encoding import digest
from cutcard_verify.protocol.statements import ACCOUNT
from tests.client.playing import judged, play, read_evidence, saved_wager, until_spread
from tests.client.proxy import at, lose, refuse, resign
from tests.support.processes import run_command

UNPROVED = "Signatures cannot show this fault."


def evidence_of(act):
    with pytest.raises(CheatingError) as stop:
        act()
    return stop.value.evidence


def relay(proxy, path):
    line = read_evidence(path)[-1]
    body = {"client_seed": line["client_seed"], "signed": line["signed"]}
    return proxy.house.post(f"/v1/rounds/{line['round']}/relay", json=body).json()


def test_a_fault_that_signatures_show_fails_offline(signer, proxy, house_key):
    def underpay(exchange):
        proof = exchange.reply["proof"]
        proof["record"]["returns"]["ante"] = "9.99"
        resign(proof["receipt"], house_key, previous=digest(proof["record"]))

    table = signer.sit()
    proxy.on_reply = lambda each: underpay(each) if each.step in ("play", "fold") else None
    path = evidence_of(lambda: play(table))
    assert read_evidence(path)[0]["summary"].startswith("The house broke its word (payout)")
    checked = run_command("cutcard-verify", "--json", "--key", signer.key_path, path)
    assert (checked.returncode, [each["code"] for each in json.loads(checked.stdout)["errors"]]) == (
        1,
        ["payout"],
    )


def test_a_changed_card_is_said_to_be_beyond_signatures_and_the_relay_shows_the_true_ones(signer, proxy):
    def show_another(exchange):
        hand = exchange.reply["cards"]["player"]
        true_hand.extend(hand)
        hand[0] = next(card for card in ["2c", "3d", "4h", "5s"] if card not in hand)

    table, true_hand = signer.sit(), []
    proxy.on_reply = at("deal", show_another)
    path = evidence_of(lambda: play(table))
    assert read_evidence(path)[0]["summary"].startswith(UNPROVED)
    assert judged(signer, path)[0] == {"unproved", "unsettled"}
    assert relay(proxy, path)["code"] == "wrong-signature"

    signer.acknowledge()
    assert signer.sit().round.cards["player"] == true_hand
    assert table.decide("play").verified


def test_a_refused_raise_is_relayed_and_its_proof_then_joins_the_journal(signer, proxy):
    table = signer.sit("red-dog")
    dealt = until_spread(table)
    proxy.on_request = at("raise", refuse("insufficient-funds"))
    path = evidence_of(lambda: table.decide("raise"))
    assert relay(proxy, path)["decision"] == "raise"
    signer.acknowledge()
    signer.sit("red-dog")
    assert judged(signer) == (set(), dealt.number)


@pytest.mark.parametrize(("step", "state"), [("deal", "open"), ("play", "settled")])
def test_anybody_can_hand_in_a_stalled_round(signer, phrase, proxy, step, state):
    table = signer.sit()
    proxy.on_request = at(step, lose)
    with pytest.raises(UnreachableError):
        table.bet("USDT", ante="10")
        table.decide("play")
    path = signer.write_evidence()
    assert judged(signer, path)[0] == {"unproved", "unsettled"}
    assert read_evidence(path)[-1]["url"] == proxy.url
    assert relay(proxy, path)["state"] == state
    assert not any(secret in path.read_text() for secret in ("ccp_", signer.play_secret[4:], phrase))


def test_a_seed_that_was_never_sent_is_never_published(signer, proxy, house_key):
    table = signer.sit()
    proxy.on_reply = at("bets", lambda each: resign(each.reply["acceptance"], house_key, reserved="0"))
    path = evidence_of(lambda: table.bet("USDT", ante="10"))
    assert "consent" in judged(signer, path)[0]
    assert saved_wager(signer)["seed"] not in path.read_text() + repr(proxy.seen)
    with pytest.raises(ClientError, match="No signed round"):
        signer.write_evidence()


def test_no_reply_makes_the_evidence_unreadable(signer, proxy):
    def spoil(exchange):
        exchange.reply.update(bets={"ante": "1"}, extra=[float("nan"), "\ud800", "x" * 5_000_000])

    table = signer.sit()
    proxy.on_reply = at("deal", spoil)
    path = evidence_of(lambda: table.bet("USDT", ante="10"))
    assert run_command("cutcard-verify", "--key", signer.key_path, path).returncode == 0


def test_an_unsigned_round_after_the_keys_fails_offline(client, connect, proxy, house_key):
    """The house signs for the player's keys, and takes a bet without them all the same."""
    phrase, deck = new_phrase(), client.sit().deck_hash
    own = Secrets.from_phrase(phrase, client.house)
    commitment = read_evidence(client.journal_path)[0]["statement"]
    account = {"statement": {name: commitment[name] for name in ("key", "time", "house", "epoch", "player")}}
    keys = {"play_key": own.play.key.hex, "withdrawal_key": own.withdrawal.hex}
    resign(account, house_key, type=ACCOUNT, decks={}, **keys)
    proxy.on_reply = at("signing-keys", lambda each: each.reply.update(account=account))
    signer = connect("signer", phrase=phrase)
    assert signer.sit().deck_hash == deck
    play(client.sit())
    assert judged(signer, evidence_of(signer.sit))[0] == {"consent"}
