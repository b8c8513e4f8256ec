"""`cutcard-teller` as an operator runs it: the settings file, the keys, their backup and a rebuild."""

import io
import json
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
import pytest

from cutcard.client.phrase import new_phrase
from cutcard_teller.commands import main
from cutcard_teller.keys import load_phrase, save_phrase
from cutcard_teller.settings import read_settings
from cutcard_teller.state import SetupError
from tests.support.processes import COMMANDS, environment, free_port, wait_until
from tests.teller.chains import DEPTH, LitecoinChain, codes, coins

PASSPHRASE = "a long café passphrase"
SETTINGS = """\
house_url = "http://127.0.0.1:1"
nets = "test"
passphrase_file = "passphrase"

[ethereum]
rpc_url = "http://user:hunter2@127.0.0.1:1"
chain_id = 31337
confirmations = 2

[ethereum.currencies.eth]
max_payout = "1.5"
max_daily = 20
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs in this process, in a folder with a passphrase. Returns the exit status and the output."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "passphrase").write_text(f"{PASSPHRASE}\r\n", encoding="utf-8-sig")

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["cutcard-teller", *arguments])
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        with pytest.raises(SystemExit) as ended:
            main()
        printed = capsys.readouterr()
        return ended.value.code, printed.out or printed.err

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_are_read_as_editors_save_them(tmp_path, encoding):
    path = tmp_path / "teller.toml"
    path.write_text(SETTINGS, encoding=encoding, newline="\r\n")
    settings = read_settings(path)
    assert settings.chains["ethereum"].currencies["ETH"].max_payout == 15 * 10**17
    assert settings.folder == tmp_path / "teller"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"1.5"', "1.5", "max_payout: write an amount in quotes"),
        ('"1.5"', '"-1"', "max_payout"),
        ("confirmations = 2", "confirmations = 0", "ethereum.confirmations"),
        ("confirmations = 2", 'confirmations = 2\ncold_address = "hunter2"', "0x and 40 hex digits"),
        ("rpc_url", "rpc_uri", "ethereum.rpc_uri"),
        ("ethereum", "tron", "[tron] is no network"),
        ('"test"', "test", "is not TOML"),
        ('"test"', '"main"', "chain_id must be 1"),
        ("max_daily = 20", "max_daily = 20\nhot_ceiling = 5", "needs ethereum.cold_address"),
        ("nets =", "watch_only = true\nnets =", "public_key"),
        ('"passphrase"', '"hunter2 in place of its file"', "Cannot read the file that passphrase_file names"),
        ('passphrase_file = "passphrase"', "", "Set CUTCARD_TELLER_PASSPHRASE"),
        ("", "", "node does not answer"),
    ],
)
def test_a_fault_is_one_line_with_no_secret_and_leaves_no_keys(tmp_path, command, old, new, words):
    (tmp_path / "teller.toml").write_text(SETTINGS.replace(old, new))
    status, printed = command("init")
    assert (status, printed.count("\n")) == (1, 1)
    assert words in printed
    assert "hunter2" not in printed
    assert {path.name for path in tmp_path.glob("teller/*")} <= {"lock"}


@pytest.mark.parametrize("name", ["run", "status", "phrase", "reconcile"])
def test_nothing_but_init_makes_keys_or_state(tmp_path, command, name):
    (tmp_path / "teller.toml").write_text(SETTINGS)
    status, printed = command(name)
    assert (status, "cutcard-teller init" in printed, (tmp_path / "teller").exists()) == (1, True, False)


def test_the_keys_open_only_with_their_passphrase(tmp_path):
    path, phrase = tmp_path / "keys.json", new_phrase()
    save_phrase(path, phrase, PASSPHRASE)
    assert (path.stat().st_mode & 0o777, phrase in path.read_text()) == (0o600, False)
    assert load_phrase(path, PASSPHRASE.replace("é", "e\u0301")) == phrase
    with pytest.raises(SetupError, match="does not open"):
        load_phrase(path, PASSPHRASE.upper())
    path.write_text(path.read_text()[:-20])
    with pytest.raises(SetupError, match="is damaged"):
        load_phrase(path, PASSPHRASE)


def as_toml(table, place=()):
    lines = [f"[{'.'.join(place)}]"] if place else []
    lines += [f"{name} = {json.dumps(value)}" for name, value in table.items() if not isinstance(value, dict)]
    lines += [as_toml(value, (*place, name)) for name, value in table.items() if isinstance(value, dict)]
    return "\n".join(lines)


@contextmanager
def running(casino, log_path):
    with log_path.open("a") as log:
        env = environment(teller_operator_key=casino.teller_key)
        process = subprocess.Popen([COMMANDS / "cutcard-teller", "run"], env=env, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def metrics_at(port):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/metrics", verify=False).text
    return ""


@pytest.mark.external
def test_a_teller_is_rebuilt_from_its_phrase_in_the_middle_of_a_payout(chain, casino, command, tmp_path):
    network, coin, node, port, log = chain.network, chain.coin, chain.node, free_port(), tmp_path / "log"
    settings = {"house_url": casino.url, "nets": "test", "passphrase_file": "passphrase"}
    settings |= {"poll_seconds": 0.1, "metrics_port": port, network: chain.table(spare_addresses=4)}
    (tmp_path / "teller.toml").write_text(as_toml(settings))
    backup = json.loads(command("init")[1])
    phrase, wallet = backup["phrase"], backup["networks"][network]
    assert command("phrase") == (0, f"{phrase}\n")
    assert "is not the phrase" in command("init", "--from-phrase", stdin=new_phrase())[1]
    chain.pay_hot_wallet(wallet["hot_address"], "12")
    node.mine(DEPTH)
    player, address = casino.new_player({coin: "3"}, signs=True), chain.new_address()

    with running(casino, log):
        wait_until(lambda: command("status")[0] == 0, "the teller")
        assert "Another teller" in command("init")[1]
        deposit_address = casino.address(player, coin)
        first = casino.withdraw(player, "1", coin, address)
        wait_until(lambda: casino.withdrawal(first)["state"] == "claimed", "the claim")
    shutil.rmtree(tmp_path / "teller")
    node.pay(deposit_address, "0.5")
    node.mine(DEPTH)

    settings[network]["start_height"] = wallet["start_height"]
    (tmp_path / "teller.toml").write_text(as_toml(settings))
    rebuilt = command("init", "--from-phrase", stdin=phrase.upper().replace(" ", "\r\n"))[1]
    assert json.loads(rebuilt) == {"networks": backup["networks"]}
    second = casino.withdraw(player, "2", coin, address)
    with running(casino, log) as process:
        wait_until(lambda: chain.is_waiting(casino.withdrawal(second)["payer"]), "the second payout")
        node.mine(DEPTH)
        wait_until(lambda: casino.balance(player, coin, "held") == "0", "both payouts")
        paid = f'cutcard_teller_paid_in_a_day{{currency="{coin}",network="{network}"}} 3.0'
        wait_until(lambda: paid in metrics_at(port), "the metrics")
        process.terminate()
        assert process.wait(60) == 0
    assert (chain.received(address), casino.balance(player, coin)) == (3, "0.5")
    written = b"".join(path.read_bytes() for path in [log, *(tmp_path / "teller").iterdir()])
    assert not any(secret.encode() in written for secret in (phrase, PASSPHRASE, casino.teller_key, node.url))


@pytest.mark.external
def test_a_person_allows_a_payout_and_records_it_after_a_restore(ethereum, casino, start, command, tmp_path):
    settings = {"house_url": casino.url, "nets": "test", "operator_key_file": "teller.key"}
    (tmp_path / "teller.toml").write_text(as_toml({**settings, "ethereum": ethereum.table()}))
    teller, player, address = start(ethereum), casino.new_player({"ETH": "12"}), ethereum.new_address()
    ethereum.fill(teller)
    backup = casino.back_up()
    withdrawal = casino.withdraw(player, "11", "ETH", address, reference="-it's $HOME")
    assert "has not held" in command("allow", withdrawal)[1]
    teller.run_pass()
    status, printed = command("status")
    assert (status, json.loads(printed)["networks"]["ethereum"]["alerts"][0]["code"]) == (1, "over-cap")
    assert command("allow", withdrawal) == (0, f"Allowed: 11 ETH of {player.id} to {address}\n")
    teller.run_pass()
    ethereum.confirm(teller)

    casino.restore(backup)
    casino.run(*shlex.split(command("reconcile")[1])[1:])
    teller.run_pass()
    assert (casino.balance(player, "ETH"), command("reconcile"), command("status")[0]) == ("1", (0, ""), 0)


@pytest.mark.external
def test_the_phrase_replaces_a_lost_passphrase_and_a_watcher_needs_neither(ethereum, command, tmp_path):
    settings = {"house_url": "http://127.0.0.1:1", "nets": "test"}
    with_keys = {**settings, "passphrase_file": "passphrase", "ethereum": ethereum.table()}
    (tmp_path / "teller.toml").write_text(as_toml(with_keys))
    backup = json.loads(command("init")[1])
    (tmp_path / "teller/keys.json").unlink()
    (tmp_path / "passphrase").write_text("another long passphrase")
    assert all(words in command("init")[1] for words in ("--from-phrase", "was cut short"))
    assert "other keys" in command("init", "--from-phrase", stdin=new_phrase())[1]
    assert (
        json.loads(command("init", "--from-phrase", stdin=backup["phrase"])[1])["networks"]
        == backup["networks"]
    )
    assert load_phrase(tmp_path / "teller/keys.json", "another long passphrase") == backup["phrase"]

    public = {name: backup["networks"]["ethereum"][name] for name in ("public_key", "start_height")}
    watching = {**settings, "watch_only": True, "folder": "watcher", "ethereum": ethereum.table(**public)}
    (tmp_path / "teller.toml").write_text(as_toml(watching))
    assert json.loads(command("init")[1]) == {"networks": backup["networks"]}
    assert not (tmp_path / "watcher/keys.json").exists()


def pay_through_a_parent(node, address):
    """Pays 2 coins. Returns the id, and a rival of its parent, of which the teller's wallet knows nothing."""
    parent = node.pay(node.new_address(), "2.001")
    # Or the next parent might spend this one's change, and be undone with it.
    node.rpc("lockunspent", False, [{"txid": parent, "vout": 1}])
    rival = node.double_spend(parent)
    unsigned = node.rpc("createrawtransaction", [{"txid": parent, "vout": 0}], {address: "2"})
    return node.broadcast(node.rpc("signrawtransactionwithwallet", unsigned)["hex"]), rival


@pytest.fixture
def payout_of_two_coins(litecoin, casino, start, tmp_path):
    """The node shuffles a payout's inputs, so the rivals that undo them are given in the inputs' order."""
    chain, node = LitecoinChain(litecoin), litecoin
    settings = {"house_url": casino.url, "nets": "test", "litecoin": chain.table()}
    (tmp_path / "teller.toml").write_text(as_toml(settings))
    teller, player, address = start(chain), casino.new_player({"LTC": "3"}), chain.new_address()
    rivals = dict(pay_through_a_parent(node, teller.chain.hot_address()) for _ in range(2))
    node.rpc("lockunspent", True)
    node.mine()
    withdrawal = casino.withdraw(player, "3", "LTC", address)
    teller.run_pass()
    payout = node.rpc("getrawtransaction", casino.withdrawal(withdrawal)["payer"].split(":")[1], True)
    return chain, teller, player, address, withdrawal, [rivals[each["txid"]] for each in payout["vin"]]


@pytest.mark.external
def test_a_person_gives_up_a_payout_whose_first_coin_is_gone_with_no_proof(
    payout_of_two_coins, casino, command
):
    chain, teller, player, address, withdrawal, rivals = payout_of_two_coins
    assert "is not stranded" in command("give-up", withdrawal)[1]
    assert "has no transfer" in command("give-up", "wdr_unknown")[1]

    chain.node.reorganise(1, rivals[0])
    chain.confirm(teller)
    assert (casino.withdrawal(withdrawal)["state"], codes(teller)) == ("claimed", {"transfer-stranded"})
    assert command("give-up", withdrawal)[0] == 0
    teller.run_pass()
    assert (casino.withdrawal(withdrawal)["state"], casino.balance(player, "LTC")) == ("failed", "3")
    assert (coins(teller.chain.holdings()["LTC"].hot), chain.received(address)) == (2, 0)


@pytest.mark.external
def test_a_payout_that_loses_another_coin_is_never_given_up_but_paid_from_others(
    payout_of_two_coins, casino, command
):
    chain, teller, player, address, withdrawal, rivals = payout_of_two_coins
    chain.node.reorganise(1, rivals[1])
    chain.confirm(teller)
    assert codes(teller) == {"broadcast-refused"}
    chain.confirm(teller)
    assert codes(teller) == {"broadcast-refused", "wallet-short"}
    assert "is not stranded" in command("give-up", withdrawal)[1]

    chain.fill(teller)
    chain.confirm(teller)
    assert (casino.withdrawal(withdrawal)["state"], codes(teller)) == ("sent", set())
    assert (casino.balance(player, "LTC"), chain.received(address)) == ("0", 3)
