import json
from decimal import Decimal

import pytest

from cutcard.client import Client, ClientError, JournalError, RefusedError
from cutcard.client.amounts import read_amount, to_decimal
from cutcard_verify.protocol.encoding import format_amount, parse_amount
from tests.client.playing import finish, judged, play, saved_wager
from tests.client.proxy import at
from tests.support.processes import run_command


def test_every_table_and_currency_leaves_a_journal_that_agrees_with_the_export(client, tmp_path):
    rounds = []
    for name, info in client.tables().items():
        table = client.sit(name)
        table.shuffle()
        for currency, limits in info.limits.items():
            rounds.append(play(table, currency, **{bet: least for bet, (least, _) in limits.items()}))
    assert len(rounds) == 54
    assert all(each.verified and each.state == "settled" for each in rounds)
    assert [each.id for each in client.history()] == [each.id for each in reversed(rounds)]
    assert client.export_proofs(tmp_path / "export.jsonl") == 60
    for files in [client.journal_path], [client.journal_path, tmp_path / "export.jsonl"]:
        result = run_command("cutcard-verify", "--strict", "--json", "--key", client.key_path, *files)
        assert (result.returncode, json.loads(result.stdout)["proofs"]) == (0, 60)


def test_an_amount_of_36_digits_is_read_and_given_back_exactly():
    largest = "9" * 18 + "." + "9" * 18
    assert read_amount(Decimal(largest)) == read_amount(largest) == 10**36 - 1
    assert str(to_decimal(10**36 - 1)) == largest


def test_a_balance_near_the_largest_deposit_stays_exact(client, table, operator):
    body = {"currency": "ETH", "amount": "88888888888888888.000000000000000001", "reference": client.player}
    operator(f"/v1/players/{client.player}/deposits", **body)
    before = client.balances()["ETH"].available
    ended = play(table, "eth", Decimal("0.100000000000000001"))
    net = parse_amount(f"{ended.net.copy_abs():f}") * (1 if ended.net > 0 else -1)
    assert len(before.as_tuple().digits) == 35
    assert ended.balance.available == Decimal(format_amount(parse_amount(f"{before:f}") + net))


@pytest.mark.parametrize("ante", [0.1, True, "1e3", "-1", "1,5", "", Decimal("NaN"), Decimal("1e-999999999")])
def test_what_is_no_amount_is_never_sent(table, proxy, ante):
    with pytest.raises((TypeError, ValueError), match="an amount is"):
        table.bet("USDT", ante=ante)
    assert "bets" not in [each.step for each in proxy.seen]


def test_the_seed_is_saved_before_the_bet_and_the_acceptance_before_the_seed(client, table, proxy):
    saved = {}
    proxy.on_request = lambda each: saved.update({each.step: (saved_wager(client), judged(client)[0])})
    ended = play(table)
    assert saved["bets"][0]["seed"] == ended.proof["record"]["client_seed"]
    assert saved["deal"][0]["acceptance"] == ended.proof["acceptance"]
    assert saved["deal"][1] == {"unsettled"}


@pytest.mark.parametrize("seal", [True, False])
def test_a_refused_bet_takes_its_seed_with_it(table, proxy, seal):
    with pytest.raises(RefusedError) as refusal:
        table.bet("USDT", ante="451", seal=seal)
    assert (refusal.value.code, refusal.value.member) == ("bet-limit", "bets.ante")
    assert play(table, seal=seal).verified
    member = "client_seed_hash" if seal else "client_seed"
    assert len({each.body[member] for each in proxy.seen if each.step == "bets"}) == 2


def test_a_refused_raise_leaves_the_round_open_for_a_smaller_one(client):
    table = client.sit("red-dog")
    while not table.bet("USDT", ante="2").actions:
        pass
    with pytest.raises(RefusedError, match="decimals"):
        table.decide("raise", "0.0000001")
    assert table.decide("raise", "1.50").bets == {"ante": 2, "raise": Decimal("1.5")}


def test_other_tables_and_deposits_may_move_the_balance_mid_round(client, table, operator, proxy):
    def deposit(_):
        operator(
            f"/v1/players/{client.player}/deposits", currency="USDT", amount="7", reference=client.player
        )

    table.bet("USDT", ante="10")
    play(client.sit("red-dog"))
    client.balances()
    proxy.on_request = at("ledger", deposit)
    ended = finish(table)
    assert [(each.cause, each.change.available) for each in ended.other_changes] == [("deposit", 7)]
    assert client.balances()["USDT"].available == ended.balance.available + 7


def test_a_second_bet_waits_for_the_first(table):
    table.bet("USDT", ante="1")
    with pytest.raises(ClientError, match="unfinished"):
        table.bet("USDT", ante="1")


def test_a_demo_player_is_remembered_in_private_files(connect, tmp_path):
    first = connect(key=None)
    play(first.sit())
    again = connect(key=None)
    assert (first.first_use, again.first_use, again.player) == (True, False, first.player)
    assert {path.stat().st_mode & 0o77 for path in (tmp_path / "journal").rglob("*")} == {0}


def test_a_journal_takes_one_client_at_a_time(client, proxy, api_key, tmp_path):
    with pytest.raises(JournalError, match="Another client"):
        Client(proxy.url, api_key, journal=tmp_path / "journal")


@pytest.mark.parametrize("text", ["", "[]", '{"type": "cutcard.client-state.v2"}'])
def test_a_damaged_or_newer_state_is_left_alone(client, table, connect, text):
    state = client.journal_path.with_name("state.json")
    state.write_text(text)
    with pytest.raises(JournalError, match="damaged, or from a newer"):
        connect()
    assert state.read_text() == text


def test_a_key_that_may_only_read_shows_balances_and_takes_no_seat(client, connect, operator, proxy):
    key = operator(f"/v1/players/{client.player}/keys", scopes=["read"])["api_key"]
    reader = connect("reader", key)
    assert (reader.player, reader.balances()) == (client.player, client.balances())
    assert "seat" not in [each.step for each in proxy.seen]


def test_a_currency_that_cannot_be_sent_leaves_the_seat_free(table):
    with pytest.raises(ValueError, match="a currency is"):
        table.bet("USD\udcff", ante="1")
    assert play(table).verified
