"""An honest house changes its keys, and is restored, under a client that is playing."""

import shutil
from functools import partial

import httpx
import pytest

from cutcard.client import SurpriseError, UnreachableError, new_phrase
from cutcard_verify.protocol.signatures import public_pem
from tests.client.playing import finish, judged, play, surprised
from tests.client.proxy import Proxy, at, lose
from tests.support.processes import wait_until


@pytest.fixture
def own(new_node):
    return new_node("--demo").start()


def run(node, *arguments):
    done = node.run(*arguments)
    assert done.returncode == 0, done.stderr


def restore(node):
    node.kill()
    shutil.rmtree(node.folder / "data")
    run(node, "restore", "backup.sqlite")
    node.launch()
    wait_until(lambda: node.run("reconcile", "status").returncode == 0, "the restored node")
    run(node, "reconcile", "unfreeze", "withdrawals", "deposits", "keys", "exclusions")


def sign_up(node):
    return httpx.post(f"{node.url}/v1/players", json={}, verify=False).json()["api_key"]


def test_a_signed_rotation_is_followed_mid_round_and_the_new_key_may_be_pinned_alone(own, connect):
    key = sign_up(own)
    client = connect(key=key, url=own.url)
    table = client.sit()
    table.bet("USDT", ante="10")
    client.sit("red-dog")
    run(own, "keys", "rotate", "signing")
    assert finish(table).verified
    assert table.key_fingerprint not in client.pinned_keys
    assert len(connect("tablet", key, own.url).pinned_keys) == 2

    newest = own.folder / "newest.pem"
    newest.write_text(httpx.get(f"{own.url}/v1/keys", verify=False).json()["keys"][-1]["pem"])
    pinned_anew = connect(key=key, url=own.url, house_key=newest)
    assert play(pinned_anew.sit()).verified
    assert judged(pinned_anew) == (set(), 2)
    laptop = connect("laptop", key, own.url, house_key=newest)
    assert play(laptop.sit("red-dog")).verified
    assert judged(laptop) == (set(), 1)


def test_after_a_leak_play_goes_on_only_once_the_new_key_is_pinned(own, connect):
    key = sign_up(own)
    client = connect(key=key, url=own.url)
    table = client.sit()
    table.bet("USDT", ante="10")
    client.sit("red-dog")
    client.sit("three-card-classic").bet("USDT", ante="10")
    run(own, "keys", "rotate", "signing", "--leaked")
    stop = surprised(client, lambda: table.decide("play"))
    assert (stop.code, "--house-key" in str(stop)) == ("untrusted-key", True)
    assert surprised(client, client.sit).code == "untrusted-key"

    client = connect(key=key, url=own.url, house_key=own.folder / "keys/house.pem")
    assert client.sit().round.decision == "play"
    assert finish(client.sit("three-card-classic")).verified
    assert play(client.sit("red-dog")).verified
    assert judged(client) == (set(), 4)
    assert connect("newcomer", None, own.url).pinned_keys == client.pinned_keys


def test_no_bet_goes_on_a_deck_that_only_a_former_key_signed(
    table, connect, proxy, keys_dir, quick_signing_key
):
    (keys_dir / "new.pem").write_text(public_pem(quick_signing_key.public_key()))
    client = connect(house_key=keys_dir / "new.pem")
    assert surprised(client, lambda: play(client.sit(), seal=False)).code == "untrusted-key"
    assert "bets" not in [each.step for each in proxy.seen]


def test_a_restore_accuses_nobody_whatever_the_client_was_doing(own, connect):
    proxy = Proxy(own.url)
    idle, deciding, watching = (connect(name, sign_up(own), own.url) for name in ("a", "b", "c"))
    cut_off = connect("d", sign_up(own), proxy.url)
    idle_table, open_table, cut_off_table = idle.sit(), deciding.sit(), cut_off.sit()
    open_table.bet("USDT", ante="10")
    proxy.on_reply = at("play", lose)
    cut_off_table.bet("USDT", ante="10")
    with pytest.raises(UnreachableError):
        cut_off_table.decide("play")
    proxy.be_honest()
    run(own, "backup", "backup.sqlite")
    play(idle_table)
    run(own, "deposit", watching.player, "5", "USDT", "--reference", "lost")
    watching.balances()
    connect("late", None, own.url)

    restore(own)

    assert surprised(idle, lambda: play(idle_table)).code == "restored"
    assert "round at three-card is void" in str(surprised(deciding, lambda: open_table.decide("play")))
    assert surprised(watching, watching.balances).code == "restored"
    assert cut_off_table.resume().verified
    assert surprised(cut_off, lambda: play(cut_off_table)).code == "restored"
    for client in idle, deciding, watching, cut_off:
        assert play(client.sit()).verified
        assert client.balances()["USDT"].held == 0
    assert (judged(idle), judged(deciding)) == (({"restored"}, 2), ({"restored", "unsettled"}, 1))
    with pytest.raises(SurpriseError, match="no longer knows the demo player"):
        connect("late", None, own.url)
    proxy.stop()


def test_a_signed_round_outlasts_a_leak_and_its_evidence_a_rotation(own, connect):
    client = connect(key=None, url=own.url)
    table = client.sit()
    client.sit("red-dog")
    run(own, "keys", "rotate", "signing")
    play(table)
    table.bet("USDT", ante="10")
    client = connect(key=None, url=own.url)
    assert judged(client, client.write_evidence())[0] == {"unproved", "unsettled"}

    run(own, "keys", "rotate", "signing", "--leaked")
    client = connect(key=None, url=own.url)
    assert surprised(client, client.sit).code == "untrusted-key"
    client = connect(key=None, url=own.url, house_key=own.folder / "keys/house.pem")
    assert finish(client.sit()).verified
    assert play(client.sit("red-dog")).verified
    assert judged(client)[0] == set()


def test_keys_that_a_restore_lost_are_registered_again(own, connect):
    key, phrase = sign_up(own), new_phrase()
    early = connect("early", None, own.url)
    run(own, "backup", "backup.sqlite")
    late = connect("late", key, own.url, phrase=phrase)
    tables = {client: client.sit() for client in (early, late)}
    for table in tables.values():
        table.bet("USDT", ante="10")
    restore(own)

    for client, table in tables.items():
        stop = surprised(client, partial(table.decide, "play"))
        assert (stop.code, "cutcard.decision.v1" in stop.evidence.read_text()) == ("restored", True)
        assert play(table).proof["bet"]["statement"]["key"] == client.play_key
        assert judged(client) == ({"restored", "unsettled"}, 1)
    assert connect("phone", None, own.url, phrase=phrase).player == late.player


def test_a_root_outlasts_its_key_and_a_restore(own, connect):
    client = connect(key=None, url=own.url)
    # The node may be building the first root itself, and the command then declines.
    wait_until(lambda: own.run("roots", "publish").returncode == 0, "a root")
    run(own, "keys", "rotate", "signing")
    run(own, "backup", "backup.sqlite")
    opening = client.signed_balances()
    play(client.sit())
    client.signed_balances()
    restore(own)

    assert surprised(client, client.signed_balances).code == "restored"
    assert client.signed_balances() == opening
    assert client.inclusion.endswith("That is what your ledger says.")
    assert judged(client) == ({"restored"}, 1)
