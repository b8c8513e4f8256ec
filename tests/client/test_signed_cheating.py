"""One test for each thing that a house could do unseen in an unsigned round.

The house here holds the real signing key. Its victim's file either fails offline, or lets a stranger watch
the refusal.
"""

import json
import secrets

import pytest

from cutcard.client import CheatingError, SurpriseError, UnreachableError
from cutcard.client.secrets import PlaySecret
from cutcard_verify.games.rules import read_rules
from cutcard_verify.protocol.cut import cut
from cutcard_verify.protocol.encoding import digest, format_amounts, format_time, parse_amounts, parse_time
from cutcard_verify.protocol.statements import EXPIRY_MS
from tests.client.playing import play, until_spread
from tests.client.proxy import at, lose, refuse, resign
from tests.support.processes import run_command
from tests.support.signed_rounds import STRANGER


def evidence_of(act):
    with pytest.raises(CheatingError) as stop:
        act()
    return stop.value.evidence


def errors_offline(client, path, *options):
    checked = run_command("cutcard-verify", "--json", "--key", client.key_path, *options, path)
    return {(error["code"], error["blame"]) for error in json.loads(checked.stdout)["errors"]}


def relay(path):
    ran = run_command("cutcard", "relay", path, "--retries", 0)
    return ran.returncode, ran.stderr


def rewrite(proof, house_key, **changes):
    """Changes the record, and signs for it."""
    proof["record"].update(changes)
    resign(proof["receipt"], house_key, previous=digest(proof["record"]))


def as_a_fold(proof):
    record = proof["record"]
    cards = cut(record["deck"].split(), record["salt"], record["client_seed"])
    bets = {"ante": record["bets"]["ante"]}
    folded = read_rules(proof["rules"]).settle(cards, parse_amounts(bets), "fold", record["currency"])
    return {"decision": "fold", "bets": bets, "returns": format_amounts(folded.returns)}


@pytest.mark.parametrize("drops_the_signature", [False, True])
def test_recording_a_fold_that_was_a_play(signer, proxy, house_key, drops_the_signature):
    def fold(exchange):
        proof = exchange.reply["proof"]
        if drops_the_signature:
            proof["decision"] = proof["record"]["signed_decision"] = None
        rewrite(proof, house_key, **as_a_fold(proof))

    table = signer.sit()
    table.bet("USDT", ante="10")
    proxy.on_reply = at("play", fold)
    assert errors_offline(signer, evidence_of(lambda: table.decide("play"))) == {("consent", "house")}


def test_inventing_a_round(signer, connect, phrase, proxy, house_key):
    """Without the player's key, the best that the house can do is to sign with a key of its own."""

    def sign_as_the_player(exchange):
        lines = [json.loads(line) for line in exchange.reply.splitlines()]
        for proof in (line for line in lines if "record" in line):
            proof["bet"] = STRANGER.sign(proof["bet"]["statement"] | {"nonce": secrets.token_hex(16)})
            resign(proof["acceptance"], house_key, bet=digest(proof["bet"]))
            accepted = digest(proof["acceptance"]["statement"])
            proof["decision"] = STRANGER.sign(proof["decision"]["statement"] | {"acceptance": accepted})
            rewrite(proof, house_key, acceptance=accepted, signed_decision=digest(proof["decision"]))
        exchange.reply = "".join(json.dumps(line) + "\n" for line in lines).encode()

    signer.sit()
    play(connect("stands in for the house", key=None, phrase=phrase).sit())
    proxy.on_reply = at("proofs", sign_as_the_player)
    evidence = evidence_of(signer.sit)
    assert ("player-key", "file") in errors_offline(signer, evidence, "--player-key", signer.play_key)


def test_showing_other_cards_to_draw_a_fold(signer, proxy, house_key):
    def show_a_bad_hand(exchange):
        true_hand.extend(exchange.reply["cards"]["player"])
        exchange.reply["cards"]["player"] = ["2c", "3d", "5h" if true_hand[2] != "5h" else "5s"]

    def send_a_fold_of_the_true_cards(exchange):
        # An honest dealer stands behind the proxy, and takes no other. The forgery below puts ours back.
        sent.append(exchange.body["signed"])
        exchange.body["signed"] = key.sign(sent[0]["statement"] | {"dealt": " ".join(true_hand)})

    def take_the_fold(exchange):
        exchange.reply["proof"]["decision"] = sent[0]
        rewrite(exchange.reply["proof"], house_key, signed_decision=digest(sent[0]))

    table, true_hand, sent, key = signer.sit(), [], [], PlaySecret.parse(signer.play_secret).key
    proxy.on_reply = at("deal", show_a_bad_hand)
    table.bet("USDT", ante="10")
    proxy.on_request, proxy.on_reply = at("fold", send_a_fold_of_the_true_cards), at("fold", take_the_fold)
    assert errors_offline(signer, evidence_of(lambda: table.decide("fold"))) == {("consent", "house")}


@pytest.mark.parametrize("excuse", ["insufficient-funds", "player-limit", "account-restricted"])
def test_refusing_a_raise(signer, proxy, excuse):
    table = signer.sit("red-dog")
    until_spread(table)
    proxy.on_request = lambda each: refuse(excuse)(each) if (each.body or {}).get("signed") else None
    status, said = relay(evidence_of(lambda: table.decide("raise")))
    assert (status, f"The house refused the decision ({excuse})" in said) == (3, True)


def test_voiding_a_round(signer, proxy, house_key):
    def void(exchange):
        proof = exchange.reply["proof"]
        stakes, hand = {"ante": "10"}, " ".join(proof["record"]["dealt"].split()[:3])
        proof["decision"] = None
        undecided = {"decision": None, "signed_decision": None, "dealt": hand}
        rewrite(proof, house_key, ending="voided", bets=stakes, returns=stakes, **undecided)
        exchange.reply.update(state="voided")

    table = signer.sit()
    table.bet("USDT", ante="10")
    proxy.on_reply = at("play", void)
    assert errors_offline(signer, evidence_of(lambda: table.decide("play"))) == {("illegal", "house")}


@pytest.mark.parametrize(("step", "member"), [("deal", "client_seed"), ("play", "signed")])
def test_saying_that_the_seed_or_the_decision_never_came(signer, proxy, step, member):
    table = signer.sit()
    proxy.on_request = at(step, lose)
    with pytest.raises(UnreachableError):
        table.bet("USDT", ante="10")
        table.decide("play")
    proxy.on_request = lambda each: refuse("not-found", 404)(each) if member in (each.body or {}) else None
    status, said = relay(signer.write_evidence())
    assert (status, "This tells against the house." in said) == (3, True)


def void_ahead_of_time(proof, house_key):
    """Passes the verifier, which only warns of the date."""
    stakes = proof["acceptance"]["statement"]["bets"]
    later = format_time(parse_time(proof["record"]["time"]) + EXPIRY_MS)
    undealt = {"client_seed": None, "dealt": "", "decision": None, "signed_decision": None}
    proof["decision"] = None
    rewrite(proof, house_key, ending="voided", bets=stakes, returns=stakes, time=later, **undealt)


def expire_ahead_of_time(proof, house_key):
    record, stakes = proof["record"], proof["acceptance"]["statement"]["bets"]
    cards = cut(record["deck"].split(), record["salt"], record["client_seed"])
    ended = read_rules(proof["rules"]).expire(cards, parse_amounts(stakes), record["currency"])
    later = format_time(parse_time(record["time"]) + EXPIRY_MS)
    figures = {"dealt": " ".join(ended.dealt), "bets": stakes, "returns": format_amounts(ended.returns)}
    proof["decision"] = None
    rewrite(proof, house_key, ending="expired", time=later, decision=None, signed_decision=None, **figures)


@pytest.mark.parametrize("end", [void_ahead_of_time, expire_ahead_of_time])
def test_answering_the_relay_as_if_90_days_had_passed(signer, proxy, house_key, end):
    table = signer.sit()
    table.bet("USDT", ante="10")
    proxy.on_request = at("play", lose)
    with pytest.raises(UnreachableError):
        table.decide("play")
    proxy.on_reply = at("relay", lambda each: each.reply["proof"] and end(each.reply["proof"], house_key))
    status, said = relay(signer.write_evidence())
    assert (status, "has not come yet" in said) == (3, True)


def test_voiding_a_round_that_another_device_began(signer, connect, phrase, proxy, house_key):
    def void(exchange):
        proof, *rest = map(json.loads, exchange.reply.splitlines())
        void_ahead_of_time(proof, house_key)
        exchange.reply = "".join(json.dumps(line) + "\n" for line in [proof, *rest]).encode()

    signer.sit()
    phone = connect("phone", key=None, phrase=phrase).sit()
    phone.bet("USDT", ante="10")
    forged = phone.decide("play").proof
    void_ahead_of_time(forged, house_key)
    forgeries = {"proofs": void, "seat": lambda each: each.reply.update(commitment=forged["receipt"])}
    proxy.on_reply = lambda each: each.step in forgeries and forgeries[each.step](each)
    with pytest.raises(SurpriseError) as stop:
        signer.sit()
    assert stop.value.code == "voided"


@pytest.mark.parametrize("loophole", [{"epoch": "2001-01-01T00:00:00.000Z"}, {"decks": {"three-card": 2}}])
def test_an_account_statement_that_leaves_room_for_an_invented_round(
    connect, phrase, proxy, house_key, loophole
):
    proxy.on_reply = at("signing-keys", lambda each: resign(each.reply["account"], house_key, **loophole))
    with pytest.raises(CheatingError) as stop:
        connect(key=None, phrase=phrase).sit()
    assert stop.value.code == "account"


def test_a_restore_between_the_statement_and_the_first_seat_is_no_fault(connect, phrase, proxy, house_key):
    def from_before_the_restore(exchange):
        if exchange.step == "signing-keys":
            resign(exchange.reply["account"], house_key, epoch="2001-01-01T00:00:00.000Z")
        if exchange.step == "seat":
            proxy.be_honest()

    proxy.on_reply = from_before_the_restore
    assert play(connect(key=None, phrase=phrase).sit()).verified
