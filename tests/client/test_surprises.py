"""What an honest house may also do."""

import asyncio

import pytest

from cutcard.client import CheatingError, ClientError, SurpriseError, UnreachableError, betting, wagering
from cutcard.client.witness import now_ms
from cutcard_verify.protocol.statements import EXPIRY_MS
from tests.client.playing import judged, play, surprised
from tests.client.proxy import at, lose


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
    monkeypatch.setattr(wagering, "now_ms", lambda: now_ms() + 3_600_000)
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


@pytest.mark.parametrize("is_answered", [False, True])
def test_the_operator_voiding_a_dealt_round_is_told_and_is_no_accusation(
    client, table, operator, is_answered
):
    operator(f"/v1/rounds/{table.bet('USDT', ante='10').id}/void", reason="Fault")
    stop = surprised(client, (lambda: table.decide("play")) if is_answered else table.resume)
    assert (stop.code, stop.round.net) == ("voided", 0)
    assert play(table).verified


def set_our_clock(monkeypatch, read):
    for module in betting, wagering:
        monkeypatch.setattr(module, "now_ms", read)


@pytest.mark.parametrize("hours", [-9, 9])
def test_a_wrong_clock_neither_holds_a_seed_back_nor_sends_it_late(table, proxy, monkeypatch, hours):
    set_our_clock(monkeypatch, lambda: now_ms() + hours * 3_600_000)
    assert play(table).verified
    proxy.on_request = at("deal", lose)
    with pytest.raises(UnreachableError):
        table.bet("USDT", ante="10")
    proxy.be_honest()
    set_our_clock(monkeypatch, lambda: now_ms() + (hours + 1) * 3_600_000)
    with pytest.raises(ClientError, match="hour is up"):
        table.resume()


@pytest.mark.parametrize("seal", [True, False])
@pytest.mark.parametrize("kind", [SurpriseError, CheatingError])
async def test_expiry_is_cheating_only_before_90_days_by_our_clock(
    api, player, clock, connect, monkeypatch, kind, seal
):
    def come_back_too_late():
        set_our_clock(monkeypatch, clock)
        client = connect(key=player.key, url=str(api.http.base_url))
        table = client.sit()
        clock.advance(EXPIRY_MS)  # An old commitment says nothing of the bet's age.
        dealt_at = clock()
        table.bet("USDT", ante="10", seal=seal)
        clock.advance(EXPIRY_MS)
        if kind is CheatingError:
            set_our_clock(monkeypatch, lambda: dealt_at + EXPIRY_MS // 2)
        with pytest.raises(kind) as stop:
            table.decide("play")
        assert stop.value.code == "expired"
        client.acknowledge()
        assert play(client.sit()).verified
        assert judged(client) == ({"expired"} if seal else {"expired", "unsealed"}, 2)
        client.close()  # Closing asks for a statement, and this house answers only while the test runs.

    await asyncio.to_thread(come_back_too_late)
