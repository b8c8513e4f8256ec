import itertools
import time
from functools import partial

import pytest

from cutcard.client import UnreachableError, new_phrase
from cutcard.client.journal import Journal
from tests.client.playing import finish, judged, play
from tests.client.proxy import at, lose


class Crash(BaseException):
    pass


@pytest.fixture(params=["unsigned", "signed"])
def connect(request, connect):
    """Every test here runs for both kinds of account."""
    return connect if request.param == "unsigned" else partial(connect, phrase=new_phrase())


@pytest.mark.parametrize("side", ["on_request", "on_reply"])
@pytest.mark.parametrize(
    ("step", "seal"), [("bets", True), ("deal", True), ("fold", True), ("ledger", True), ("bets", False)]
)
def test_a_round_cut_off_at_any_request_is_played_once(table, proxy, connect, side, step, seal):
    setattr(proxy, side, at(step, lose))
    with pytest.raises(UnreachableError):
        table.bet("USDT", ante="10", seal=seal)
        table.decide("fold")
    proxy.be_honest()
    client = connect()
    ended = finish(client.sit())
    assert ended.verified
    assert ended.decision == "fold" or step in ("bets", "deal")
    assert [each.id for each in client.history()] == [ended.id]
    assert judged(client) == (set() if seal or client.play_key else {"unsealed"}, 1)


@pytest.mark.parametrize("is_written", [False, True])
def test_a_crash_at_any_write_loses_nothing(connect, monkeypatch, is_written):
    def crashing(write, countdown):
        def write_or_crash(*arguments):
            is_due = next(countdown) == 0
            if is_written or not is_due:
                write(*arguments)
            if is_due:
                raise Crash

        return write_or_crash

    for writes in itertools.count():
        client, countdown = connect(), itertools.count(writes, -1)
        with monkeypatch.context() as patch:
            for name in "save", "append":
                patch.setattr(Journal, name, crashing(getattr(Journal, name), countdown))
            try:
                table = client.sit()
                table.shuffle()
                play(table)
                break
            except Crash:
                pass
        client = connect()
        finish(client.sit())
        assert client.balances()["USDT"].held == 0
        assert judged(client)[0] == set()
    assert writes >= 10
    assert judged(client) == (set(), client.export_proofs(client.key_path.parents[2] / "export"))


def test_a_torn_last_line_is_dropped(client, table, connect):
    play(table)
    with client.journal_path.open("ab") as journal:
        journal.write(b'{"acceptance":' + b"x" * 100_000)
    assert judged(connect()) == (set(), 1)


def test_each_request_is_repeated_through_lost_replies_and_server_errors(connect, proxy):
    client, turns = connect(retries=2), itertools.cycle(["busy", "lost", "fine"])
    table = client.sit()

    def disturb(exchange):
        turn = next(turns)
        exchange.lost = turn == "lost"
        exchange.status = 503 if turn == "busy" else exchange.status

    proxy.on_reply = disturb
    ended = play(table)
    assert [each.id for each in client.history()] == [ended.id]
    assert judged(client) == (set(), 1)


def test_retry_after_is_obeyed_and_retries_are_bounded(connect, proxy, monkeypatch):
    client, waits = connect(retries=3), []
    monkeypatch.setattr(time, "sleep", waits.append)
    proxy.on_request = lambda exchange: vars(exchange).update(status=429, headers={"Retry-After": 7})
    with pytest.raises(UnreachableError, match="429"):
        client.tables()
    assert waits == [7, 7, 7]


@pytest.mark.parametrize(
    "reply", [b"<html>", b"\xff\xfe\xfd", b"[" * 100_000, [], {}, {"id": 1, "state": 2}], ids=range(6)
)
def test_a_garbled_reply_accuses_nobody(table, proxy, reply):
    proxy.on_reply = at("deal", lambda exchange: setattr(exchange, "reply", reply))
    with pytest.raises(UnreachableError):
        table.bet("USDT", ante="10")
    proxy.be_honest()
    assert table.resume().actions == ("play", "fold")


@pytest.mark.parametrize(
    ("kind", "page"),
    [("text/html", b"<h1>Forbidden</h1>"), ("application/json", {"code": "x", "detail": "No."})],
)
def test_a_firewall_that_refuses_a_play_is_tried_again(connect, proxy, kind, page):
    def block_once(exchange):
        vars(exchange).update(status=403, reply=page, headers={"Content-Type": kind})
        proxy.be_honest()

    table = connect(retries=1).sit()
    table.bet("USDT", ante="10")
    proxy.on_request = at("play", block_once)
    assert table.decide("play").verified
