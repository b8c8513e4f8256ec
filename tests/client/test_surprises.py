"""What an honest house may also do."""

import pytest

from cutcard.client import ClientError, SurpriseError, UnreachableError, comparing
from cutcard.client.witness import now_ms
from tests.client.playing import finish, judged, play
from tests.client.proxy import at, lose, resign


def surprised(client, act):
    with pytest.raises(SurpriseError) as stop:
        act()
    client.acknowledge()
    return stop.value


def test_play_on_another_device_is_told_and_its_proofs_fill_the_gap(client, table, connect):
    elsewhere = connect("phone").sit()
    play(elsewhere)
    elsewhere.shuffle()
    stop = surprised(client, lambda: play(table))
    assert (stop.code, "2 deck(s)" in str(stop)) == ("played-elsewhere", True)
    assert play(table).verified
    assert judged(client) == (set(), 3)


def test_a_round_begun_elsewhere_is_finished_here_and_the_other_device_is_told(client, connect):
    phone = connect("phone")
    elsewhere = phone.sit()
    begun = elsewhere.bet("USDT", ante="10", pair_plus="1")
    assert surprised(client, client.sit).code == "played-elsewhere"
    table = client.sit()
    assert table.round.cards == begun.cards
    assert table.decide("play").verified
    assert surprised(phone, lambda: elsewhere.decide("fold")).round.decision == "play"
    assert judged(client) == judged(phone) == (set(), 1)


@pytest.mark.parametrize("was_sent", [False, True])
def test_no_seed_is_sent_after_the_deadline(client, table, proxy, operator, monkeypatch, was_sent):
    setattr(proxy, *(("on_request", at("deal", lose)) if was_sent else ("on_reply", at("bets", lose))))
    with pytest.raises(UnreachableError):
        table.bet("USDT", ante="10")
    proxy.be_honest()
    proxy.seen.clear()
    monkeypatch.setattr(comparing, "now_ms", lambda: now_ms() + 3_600_000)
    with pytest.raises(ClientError, match="hour is up"):
        table.resume()
    operator(f"/v1/rounds/{next(client.history()).id}/void", reason="The hour is up.")
    ended = surprised(client, table.resume).round if was_sent else table.resume()
    assert (ended.state, ended.net) == ("voided", 0)
    assert "deal" not in [each.step for each in proxy.seen]


def test_a_reversal_is_told_and_kept(client, table, operator):
    while not (ended := play(table)).net:
        pass
    operator(f"/v1/rounds/{ended.id}/reverse", reason="Fault")
    assert surprised(client, client.balances).code == "reversed"
    assert play(table).verified
    assert judged(client)[0] == {"voided"}


def test_a_signed_rotation_is_followed_mid_round(new_node, connect):
    node = new_node("--demo").start()
    client = connect(key=None, url=node.url)
    table = client.sit()
    table.bet("USDT", ante="10")
    assert node.run("keys", "rotate", "signing").returncode == 0
    assert finish(table).verified
    assert table.key_fingerprint not in client.pinned_keys
    assert play(connect(key=None, url=node.url).sit()).verified
    assert judged(client) == (set(), 2)


def test_a_new_epoch_voids_the_open_round_with_no_proof(client, table, proxy, house_key):
    def answer_as_restored(exchange):
        if exchange.step == "seat":
            resign(exchange.reply["commitment"], house_key, epoch="2999-01-01T00:00:00.000Z")
            exchange.reply["round"] = None

    table.bet("USDT", ante="10")
    lost = {"status": 404, "reply": {"code": "not-found", "detail": "There is no such round."}}
    proxy.on_request, proxy.on_reply = at("play", lambda each: vars(each).update(lost)), answer_as_restored
    stop = surprised(client, lambda: table.decide("play"))
    assert (stop.code, "round at three-card is void" in str(stop)) == ("restored", True)
    assert table.resume() is None
    assert judged(client) == ({"restored", "unsettled"}, 0)
