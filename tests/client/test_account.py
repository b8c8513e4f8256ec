"""Signing up and in, changes of keys, withdrawals and races."""

import json
from decimal import Decimal

import pytest

from cutcard.client import (
    CheatingError,
    ClientError,
    PhraseError,
    RefusedError,
    new_phrase,
    sign_up,
    sign_up_terms,
)
from cutcard.client.witness import now_ms
from cutcard_verify.protocol.encoding import format_time
from tests.client.playing import judged, play
from tests.client.proxy import at, refuse
from tests.support.processes import wait_until

ADDRESS = "0x" + "5e" * 20


def refusal_of(act):
    with pytest.raises(RefusedError) as refusal:
        act()
    return refusal.value.code


def test_a_new_demo_player_signs_and_can_move_to_another_device(connect):
    first = connect(key=None)
    assert play(first.sit()).proof["type"] == "cutcard.proof.v2"
    typed = "\n".join(f"{n}. {word.upper()}" for n, word in enumerate(first.demo_phrase.split(), 1))
    assert connect("phone", None, phrase=typed).player == first.player


def test_a_real_house_has_terms_to_accept_and_no_secret_is_saved(new_node, connect, tmp_path):
    (tmp_path / "terms.txt").write_text("Be of age.")
    house = new_node(sign_up="true", terms=str(tmp_path / "terms.txt")).start()
    terms, phrase, folder = sign_up_terms(house.url), new_phrase(), tmp_path / "journal"
    assert (terms.open, terms.text) == (True, "Be of age.")
    assert refusal_of(lambda: connect(key=None, url=house.url, phrase=phrase)) == "not-found"
    with pytest.raises(RefusedError, match="terms"):
        sign_up(house.url, phrase, journal=folder)
    for _ in range(2):
        assert sign_up(house.url, phrase, name="Ada", terms=terms.hash, journal=folder) is None
    client = connect(key=None, url=house.url, phrase=phrase)
    assert client.first_use
    client.sit()
    saved = "".join(path.read_text() for path in folder.rglob("*") if path.is_file())
    assert phrase not in saved and client.play_secret[4:] not in saved


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"phrase": "abandon " * 11 + "abuot"}, PhraseError),
        ({"key": new_phrase()}, ClientError),
        ({"key": new_phrase().replace(" ", ",")}, ClientError),
        ({"key": " CCS_" + "0" * 64}, ClientError),
        ({"phrase": ""}, PhraseError),
        ({"play_secret": "ccs_12"}, ValueError),
        ({"play_secret": ""}, ValueError),
        ({"phrase": new_phrase(), "play_secret": "ccs_" + "0" * 64}, ValueError),
    ],
)
def test_a_mistyped_secret_sends_nothing(connect, proxy, options, error):
    with pytest.raises(error):
        connect(**{"key": None, **options})
    assert proxy.seen == []


def test_a_device_signs_in_once_and_again_only_when_its_api_key_is_gone(signer, phrase, connect, proxy):
    connect(key=None, phrase=phrase)
    assert "sign-in" not in [each.step for each in proxy.seen]
    path = signer.key_path.with_name("house.json")
    saved = json.loads(path.read_text())
    path.write_text(json.dumps(saved | {"api_keys": dict.fromkeys(saved["api_keys"], "ccp_" + "x" * 43)}))
    assert connect(key=None, phrase=phrase).player == signer.player


def test_an_api_key_takes_up_a_phrase_and_its_journal_goes_on(client, table, connect):
    phrase = new_phrase()
    table.bet("USDT", ante="10")
    assert refusal_of(lambda: connect("early", phrase=phrase)) == "round-open"
    table.decide("play")
    signer = connect(phrase=phrase)
    assert play(signer.sit()).reserved == 10
    assert judged(signer) == (set(), 2)
    assert connect("phone", None, phrase=phrase).player == client.player
    assert refusal_of(lambda: play(connect().sit())) == "signature-required"
    assert refusal_of(lambda: connect(phrase=new_phrase())) == "conflict"
    assert play(connect(phrase=phrase).sit()).verified


def test_an_invitation_is_taken_as_its_whole_link(client, operator, connect, proxy, tmp_path):
    phrase, link = (
        new_phrase(),
        f" {proxy.url}/{operator(f'/v1/players/{client.player}/invitations')['path']}\n",
    )
    assert sign_up(proxy.url, phrase, invitation=link, journal=tmp_path / "new") is None
    assert connect("new", None, phrase=phrase).player == client.player


def test_a_change_of_keys_is_told_and_only_the_phrase_stops_it(
    signer, operator, connect, proxy, tmp_path, caplog
):
    invitation = operator(f"/v1/players/{signer.player}/invitations", replaces_keys=True)["invitation"]
    thief = new_phrase()
    change = sign_up(proxy.url, thief, invitation=invitation, journal=tmp_path / "thief")
    assert refusal_of(lambda: connect("thief", None, phrase=thief)) == "conflict"
    signer.balances()
    assert play(signer.sit()).verified
    assert (signer.key_change, caplog.text.count(change.effective)) == (change, 1)
    bot = connect("bot", None, play_secret=signer.play_secret)
    assert bot.key_change == change
    with pytest.raises(ClientError, match="Only the recovery phrase"):
        bot.stop_key_change()
    signer.stop_key_change()
    assert signer.key_change is None
    assert refusal_of(lambda: connect("thief", None, phrase=thief)) == "not-found"


def test_a_house_that_drops_the_keys_with_no_restore_is_stopped(signer, proxy):
    proxy.on_reply = at("signing-keys", lambda each: each.reply.update(account=None))
    with pytest.raises(CheatingError, match="dropped the keys"):
        signer.sit()


@pytest.fixture
def withdraw(operator):
    """Demo money cannot leave, so the player is given a deposit."""

    def deposit_and_withdraw(client):
        operator(
            f"/v1/players/{client.player}/deposits", currency="USDT", amount="50", reference=client.player
        )
        return client.withdraw(" usdt", "12.50", f" {ADDRESS}\n", reference="rent")

    return deposit_and_withdraw


@pytest.mark.parametrize("kind", ["signer", "client"])
def test_a_withdrawal_is_held_once(request, withdraw, proxy, kind):
    client = request.getfixturevalue(kind)
    made = withdraw(client)
    assert (made.amount, made.address, made.state) == (Decimal("12.5"), ADDRESS, "pending")
    assert [withdraw(client)] == list(client.withdrawals()) == [made]
    assert client.balances()["USDT"].held == Decimal("12.5")
    assert ("cutcard.withdrawal.v1" in client.journal_path.read_text()) == (kind == "signer")


@pytest.mark.parametrize("reference", [7, "\udcff"])
def test_a_reference_that_is_not_text_is_never_signed(signer, reference):
    with pytest.raises(ValueError, match="reference: "):
        signer.withdraw("USDT", "12", ADDRESS, reference=reference)


def test_a_play_secret_cannot_withdraw(signer, connect, withdraw):
    with pytest.raises(ClientError, match="A play secret cannot withdraw"):
        withdraw(connect("bot", None, play_secret=signer.play_secret))


def test_a_cheated_player_can_still_withdraw(signer, phrase, connect, withdraw, proxy):
    proxy.on_request = at("deal", refuse("conflict"))
    with pytest.raises(CheatingError):
        play(signer.sit())
    assert withdraw(connect(key=None, phrase=phrase)).state == "pending"


def test_the_race_standing_follows_play(signer, operator, demo):
    def standing():
        return next(each for each in signer.race_standings() if each.race == race["id"])

    terms = {"name": "Sprint", "currency": "USDT", "prizes": ["5"], "reference": signer.player}
    race = operator("/v1/races", end=format_time(now_ms() + 3_600_000), **terms)
    assert (standing().name, standing().rank, standing().counted_usd) == ("Sprint", None, 0)
    table = signer.sit()
    table.bet("USDT", ante="10")
    table.decide("fold")
    wait_until(lambda: standing().rank, "the round to be counted")
    assert (standing().rank, standing().counted_usd, standing().prize) == (1, 10, 5)
    operator(f"/v1/races/{race['id']}/cancel")
