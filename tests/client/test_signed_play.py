"""Rounds that the player signs, on one device and on several."""

import itertools
import json
from decimal import Decimal

import pytest

from cutcard.client import CheatingError, ClientError, RefusedError, UnreachableError, wagering
from cutcard.client.witness import now_ms
from cutcard_verify.protocol.encoding import format_time
from tests.client.playing import finish, judged, play, saved_wager, surprised, until_spread
from tests.client.proxy import at, lose, refuse, resign
from tests.support.processes import run_command

DAY_MS = 24 * 3_600_000


@pytest.fixture
def phone(connect, signer):
    return connect("phone", None, play_secret=signer.play_secret)


def steps(proxy):
    return [each.step for each in proxy.seen]


def leave_balance(operator, client, amount):
    spare = str(client.balances()["USDT"].available - amount)
    debit = {"direction": "debit", "currency": "USDT", "reason": "Test", "reference": client.player}
    operator(f"/v1/players/{client.player}/adjustments", amount=spare, **debit)


def signed_decisions(proxy):
    return {json.dumps(each.body["signed"]) for each in proxy.seen if each.step in ("play", "fold")}


def test_every_table_leaves_a_journal_that_verifies_under_the_players_key(signer, tmp_path):
    for name in signer.tables():
        table = signer.sit(name)
        table.shuffle()
        assert play(table, seal=False).proof["bet"]["statement"]["key"] == signer.play_key
    no_ante = next(name for name, info in signer.tables().items() if info.rules.get("ante_required") is False)
    assert play(signer.sit(no_ante), ante=0, pair_plus="1").reserved == 0
    signer.export_proofs(tmp_path / "export.jsonl")
    keys = ["--key", signer.key_path, "--player-key", signer.play_key]
    files = [signer.journal_path, tmp_path / "export.jsonl"]
    result = run_command("cutcard-verify", "--strict", "--json", *keys, *files)
    assert (result.returncode, json.loads(result.stdout)["proofs"]) == (0, 13)


def test_a_round_takes_three_requests_and_a_look_at_the_ledger(signer, proxy):
    table = signer.sit()
    proxy.seen.clear()
    table.bet("USDT", ante="1")
    table.decide("play")
    assert steps(proxy) == ["bets", "deal", "play", "ledger"]


def test_two_devices_take_turns_with_no_pause(signer, phone):
    here, there = signer.sit(), phone.sit()
    for table in here, there, there, here, there:
        assert play(table).verified
    here.shuffle()
    assert play(there).verified
    signer.sit()
    assert judged(signer) == judged(phone) == (set(), 7)


@pytest.mark.parametrize("table", ["three-card", "red-dog"])
def test_another_device_deals_and_finishes_a_round_whose_seed_never_left(signer, phone, proxy, table):
    begun = signer.sit(table)
    proxy.on_reply = at("bets", lose)
    with pytest.raises(UnreachableError):
        begun.bet("USDT", ante="10")
    proxy.be_honest()
    ended = finish(phone.sit(table))
    assert ended.verified
    assert (begun.resume().id, begun.round.net) == (ended.id, ended.net)
    assert judged(signer) == judged(phone) == (set(), 1)


def test_a_device_that_resumes_says_that_an_earlier_decision_binds(signer, phone):
    here, there = signer.sit(), phone.sit()
    here.bet("USDT", ante="10")
    with pytest.raises(ClientError, match="unfinished"):
        there.bet("USDT", ante="10")
    assert "still binds" in there.resume().notice
    there.decide("play")
    ended = here.decide("fold")
    assert (ended.decision, ended.verified, "another device" in ended.notice) == ("play", True, True)


def test_a_saved_bet_whose_deck_was_played_elsewhere_is_dropped(signer, phone, proxy):
    here = signer.sit()
    proxy.on_request = at("bets", lose)
    with pytest.raises(UnreachableError):
        here.bet("USDT", ante="10")
    proxy.be_honest()
    play(phone.sit())
    assert here.resume() is None
    assert judged(signer) == (set(), 1)


def test_a_bet_that_the_house_said_it_refused_gets_no_seed_unasked(signer, proxy):
    table = signer.sit()
    proxy.on_reply = at("bets", refuse("table-closed"))
    assert surprised(signer, lambda: table.bet("USDT", ante="10")).code == "refused-bet"
    assert "deal" not in steps(proxy)


def test_a_decision_is_saved_before_it_is_sent_and_never_changed(signer, phrase, connect, proxy):
    def note_and_lose(exchange):
        state = json.loads(signer.journal_path.with_name("state.json").read_text())
        saved.append(state["decisions"] == [exchange.body["signed"]])
        lose(exchange)

    saved, table = [], signer.sit()
    table.bet("USDT", ante="10")
    proxy.on_request = at("play", note_and_lose)
    with pytest.raises(UnreachableError):
        table.decide("play")
    with pytest.raises(ClientError, match="A play has been sent"):
        table.decide("fold")
    proxy.be_honest()
    assert connect(key=None, phrase=phrase).sit().round.decision == "play"
    assert (saved, len(signed_decisions(proxy))) == ([True], 1)
    assert json.loads(signer.journal_path.with_name("state.json").read_text())["decisions"] == []


def test_a_refused_decision_still_binds_after_the_stop_is_acknowledged(signer, proxy):
    table = signer.sit()
    table.bet("USDT", ante="10")
    proxy.on_request = at("play", refuse("account-restricted", 403))
    with pytest.raises(CheatingError, match="refused it"):
        table.decide("play")
    signer.acknowledge()
    with pytest.raises(CheatingError, match="refused it"):
        signer.sit()
    signer.acknowledge()
    proxy.be_honest()
    assert signer.sit().round.decision == "play"
    assert (len(signed_decisions(proxy)), judged(signer)) == (1, (set(), 1))


@pytest.mark.parametrize("days", [-89, 2])
def test_the_player_is_asked_before_a_seed_answers_a_misdated_acceptance(signer, proxy, house_key, days):
    table, dated = signer.sit(), format_time(now_ms() + days * DAY_MS)
    proxy.on_reply = at("bets", lambda each: resign(each.reply["acceptance"], house_key, time=dated))
    stop = surprised(signer, lambda: table.bet("USDT", ante="10"))
    assert (stop.code, dated in str(stop)) == ("clock", True)
    assert saved_wager(signer)["seed"] not in repr(proxy.seen) + stop.evidence.read_text()


def test_a_yes_to_the_question_sends_the_seed(signer, monkeypatch):
    table = signer.sit()
    monkeypatch.setattr(wagering, "now_ms", lambda: now_ms() + 2 * DAY_MS)
    assert surprised(signer, lambda: table.bet("USDT", ante="10")).code == "clock"
    table.resume()
    assert finish(table).verified


def test_a_raise_that_the_house_would_refuse_is_never_signed(signer, proxy):
    table = signer.sit("red-dog")
    assert until_spread(table).reserved == 2
    with pytest.raises(RefusedError, match="decimals"):
        table.decide("raise", "0.0000001")
    assert "raise" not in steps(proxy)
    assert table.decide("raise", "1.50").bets == {"ante": 2, "raise": Decimal("1.5")}


@pytest.mark.parametrize("short_of", ["funds", "limit"])
@pytest.mark.parametrize(("room", "actions"), [(3, ("raise", "call")), (2, ("call",))])
def test_as_much_of_the_ante_is_reserved_as_there_is_room_for(connect, operator, short_of, room, actions):
    # A deal may offer no decision, and a limit cannot be loosened at once, so each try has a new player.
    for attempt in itertools.count():
        client = connect(f"device-{attempt}", None)
        if short_of == "funds":
            leave_balance(operator, client, room)
        else:
            limit = {"kind": "wager", "period": "month", "currency": "USDT", "amount": str(room)}
            operator(f"/v1/players/{client.player}/limits", **limit)
        table = client.sit("red-dog")
        if (dealt := table.bet("USDT", ante="2")).actions:
            break
    assert (dealt.reserved, dealt.actions, dealt.best_action in actions) == (room - 2, actions, True)
    assert f"left {room - 2} USDT" in dealt.notice
    with pytest.raises(RefusedError, match="reserved for a Raise"):
        table.decide("raise", "2")
    assert table.decide(actions[0]).bets.get("raise", 0) == room - 2


def test_an_ante_that_the_balance_does_not_cover_is_refused(signer, operator):
    leave_balance(operator, signer, 1)
    with pytest.raises(RefusedError) as refusal:
        signer.sit("red-dog").bet("USDT", ante="2")
    assert refusal.value.code == "insufficient-funds"
