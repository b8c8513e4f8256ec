"""When the client has the house sign its balances, and what it does where the house will not."""

import json
import shlex

import pytest

from cutcard.client import CheatingError, ClientError, UnreachableError, signed_ledger
from tests.client.playing import judged, play, read_evidence
from tests.client.proxy import at, lose, refuse, resign
from tests.support.processes import run_command

MONEY_STEPS = ("statement", "evidence", "inclusion")


def signed_in(path):
    """The number of each distinct position that a balance statement signs for."""
    statements = (line.get("statement", {}) for line in read_evidence(path))
    return sorted({each["number"] for each in statements if each.get("type") == "cutcard.balances.v1"})


def at_money(act):
    return lambda exchange: act(exchange) if exchange.step in MONEY_STEPS else None


def show_less(exchange):
    if exchange.step == "play":
        exchange.reply["balance"].update(available="1")


def stop_of_a_round(table):
    table.bet("USDT", ante="10")
    with pytest.raises(CheatingError) as stop:
        table.decide("play")
    return stop.value


def test_a_sitting_begins_and_ends_with_a_statement(client, table):
    (start,) = signed_in(client.journal_path)
    play(table)
    play(client.sit())
    assert signed_in(client.journal_path) == [start]
    client.close()
    assert signed_in(client.journal_path) == [start, start + 4]
    assert judged(client) == (set(), 2)


@pytest.mark.parametrize("is_playing", [False, True])
def test_a_deposit_is_signed_for_once_it_is_seen(client, table, operator, is_playing):
    operator(f"/v1/players/{client.player}/deposits", currency="BTC", amount="7", reference=client.player)
    changes = play(table).other_changes if is_playing else client.balances() and client.other_changes
    assert [entry.cause for entry in changes] == ["deposit"]
    start, later = signed_in(client.journal_path)
    assert later == start + 1 + 2 * is_playing


@pytest.mark.parametrize("gives_statements", [True, False])
def test_an_address_that_the_house_does_not_sign_for_is_not_given(client, proxy, gives_statements):
    given = {"currency": "BTC", "network": "bitcoin", "address": "elsewhere", "withdraw_only": False}
    reply = given | {"least_deposit": "0", "confirmations": 1}

    def answer(exchange):
        if exchange.step == "deposit-addresses":
            vars(exchange).update(status=200, reply=reply)
        elif exchange.step == "statement" and not gives_statements:
            vars(exchange).update(status=404, reply={"code": "not-found", "detail": "No."})

    proxy.on_request = answer
    with pytest.raises(ClientError, match="does not sign for"):
        client.deposit_address("BTC", "bitcoin")


def test_play_elsewhere_during_the_check_accuses_nobody(signer, connect, phrase, proxy):
    table, elsewhere = signer.sit(), connect("phone", None, phrase=phrase).sit("three-card-classic")
    play(table)
    proxy.on_reply = lambda each: play(elsewhere) if each.step in MONEY_STEPS else None
    owed = signer.signed_balances()["USDT"]
    proxy.be_honest()
    assert owed == signer.balances()["USDT"].available - elsewhere.round.net


def test_a_house_of_the_first_release_is_played_with_no_warning(client, proxy, caplog):
    proxy.on_request = at_money(refuse("not-found", 404))
    assert play(client.sit()).verified
    client.close()
    assert (client.inclusion, caplog.messages, signed_in(client.journal_path)) == (None, [], [])


@pytest.mark.parametrize("silence", [lose, refuse("not-found", 404), refuse("rate-limited", 429)])
def test_a_house_that_stops_signing_is_warned_of_and_asked_only_once(table, connect, proxy, caplog, silence):
    proxy.on_request = at_money(silence)
    proxy.seen.clear()
    assert play(connect(retries=None).sit()).verified
    assert [each.step for each in proxy.seen].count("statement") == 1
    assert "would not sign" in caplog.text


@pytest.mark.parametrize(("has_played", "code"), [(False, "balance"), (True, "ledger-sum")])
def test_it_signs_other_figures_than_it_showed(client, proxy, house_key, has_played, code):
    def sign_less(exchange):
        exchange.reply["statement"]["statement"]["balances"].pop("BTC")
        resign(exchange.reply["statement"], house_key)

    proxy.on_request = at("inclusion", lose)  # Whether this house has a root yet depends on its age.
    if has_played:
        play(client.sit())
    proxy.on_reply = at("statement", sign_less)
    with pytest.raises(CheatingError) as stop:
        client.signed_balances()
    assert (stop.value.code, judged(client, stop.value.evidence)[0]) == (code, {"ledger-sum"})


def test_it_shows_figures_that_it_will_not_sign(client, table, proxy):
    proxy.on_reply = show_less
    stop = stop_of_a_round(table)
    summary = read_evidence(stop.evidence)[0]["summary"]
    assert summary.endswith("The house would not sign the figures that it showed.")
    assert (judged(client, stop.evidence)[0], len(signed_in(stop.evidence))) == ({"unproved"}, 2)


def keep_lines(wanted):
    return lambda each: vars(each).update(reply=b"".join(wanted(each.reply.splitlines(keepends=True))))


@pytest.mark.parametrize(
    "spoil",
    [
        lose,
        refuse("forbidden", 403),
        keep_lines(lambda lines: lines[:-1]),
        keep_lines(lambda lines: [line for line in lines if b'"settlement"' not in line]),
        keep_lines(lambda lines: [b'{"a": NaN}\n', *lines]),
        keep_lines(lambda lines: [b'{"a": 1}\n', *lines]),
        keep_lines(lambda lines: [b"[]\n", *lines]),
    ],
)
def test_evidence_that_is_withheld_or_spoilt_never_blames_the_file(client, table, proxy, spoil):
    proxy.on_reply = lambda each: spoil(each) if each.step == "evidence" else show_less(each)
    stop = stop_of_a_round(table)
    assert read_evidence(stop.evidence)[0]["summary"].endswith("would not sign its ledger when asked.")
    assert judged(client, stop.evidence)[0] == {"unproved"}


def test_evidence_too_long_to_enclose_is_no_refusal(table, proxy, monkeypatch):
    monkeypatch.setattr(signed_ledger, "_LARGEST_ENCLOSURE_BYTES", 1000)
    proxy.on_reply = show_less
    assert "too long for this file" in str(stop_of_a_round(table))


def test_a_statement_is_not_taken_for_good_while_its_entries_are_withheld(client, table, proxy):
    kept = client.journal_path.with_name("statements.json")
    before = json.loads(kept.read_text())["statement"]
    play(table)
    proxy.on_reply = at("evidence", keep_lines(lambda lines: lines[-2:]))
    with pytest.raises(UnreachableError, match="left out entries"):
        client.signed_balances()
    assert json.loads(kept.read_text())["statement"] == before


def test_a_fault_found_at_closing_stops_the_next_sitting(client, table, connect, proxy, house_key, caplog):
    play(table)
    proxy.on_reply = at("statement", lambda each: resign(each.reply["statement"], house_key, number=1))
    client.close()
    assert "ledger-fork" in caplog.text
    with pytest.raises(CheatingError, match="now signs for 1"):
        connect().sit()


def test_an_export_that_is_cut_short_replaces_nothing(client, table, proxy, tmp_path):
    path = tmp_path / "evidence.jsonl"
    assert client.export_evidence(path) == signed_in(client.journal_path)[0]
    whole = path.read_bytes()
    proxy.on_reply = at("evidence", keep_lines(lambda lines: lines[:-1]))
    with pytest.raises(UnreachableError, match="ends before"):
        client.export_evidence(path)
    assert path.read_bytes() == whole
    with pytest.raises(ValueError, match="outside the journal"):
        client.export_evidence(client.journal_path)


def test_the_terminal_shows_both_lines_and_saves_evidence_that_verifies(demo, tmp_path):
    def cutcard_play(*options):
        return run_command("cutcard", "play", *options, cwd=tmp_path, url=demo.url)

    played = cutcard_play("--auto", 2).stdout
    assert ("liabilities" in played, played.count("The house has signed that it owes you")) == (True, 1)
    saved = cutcard_play("--evidence", "My Evidence.jsonl")
    checked = run_command(*shlex.split(saved.stdout.splitlines()[-1]), "--strict", cwd=tmp_path)
    assert (checked.returncode, "+ Deposited" in checked.stdout) == (0, True)
    again = cutcard_play("--evidence", "My Evidence.jsonl")
    assert (again.returncode, "exists" in again.stderr) == (1, True)
