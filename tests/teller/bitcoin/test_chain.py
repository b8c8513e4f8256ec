"""The chain by itself, with a real node and the teller's real state."""

import secrets
import shutil
from contextlib import ExitStack, closing
from dataclasses import replace
from decimal import Decimal

import pytest

from cutcard.client.amounts import read_amount
from cutcard_teller.bitcoin.chain import BitcoinChain
from cutcard_teller.bitcoin.keys import Keys
from cutcard_teller.bitcoin.settings import BitcoinSettings
from cutcard_teller.chain import CannotSendError, NodeError, Order, Purpose, Stage, Transfer, TroubleError
from cutcard_teller.state import State
from tests.support.litecoin import WALLET, RpcError
from tests.teller.bitcoin.nodes import COIN, DEPTH, NETWORK, copy_blocks, table

pytestmark = pytest.mark.external


class Desk:
    """Does the least that the core would do with a chain."""

    def __init__(self, node, chain, state):
        self.node, self.chain, self.state = node, chain, state

    def stock(self, count):
        addresses = self.chain.addresses(len(self.state.addresses()), count)
        self.state.add_addresses(addresses)
        return addresses

    def scan(self, blocks=0):
        """Returns the amounts of the payments that stand."""
        self.node.mine(blocks)
        self.chain.check()
        for _ in range(20):
            scan = self.chain.scan()
            self.state.record_scan(scan, DEPTH)
            if scan.is_caught_up:
                return sorted(Decimal(payment.amount) / 10**18 for payment in self.state.payments(0))
        raise AssertionError("the scan does not end")

    def fill(self, *amounts):
        self.node.pay_many([(self.chain.hot_address(), amount) for amount in amounts])
        self.scan(1)

    def order(self, amount, address=None):
        return Order(Purpose.PAYOUT, COIN, read_amount(amount), address or self.node.new_address())

    def save(self, amount, address=None):
        order = self.order(amount, address)
        signed = self.chain.sign(order)
        transfer = Transfer(secrets.token_hex(4), order, signed.spends, signed.transaction_id, [signed])
        self.state.add_transfer(transfer)
        return transfer

    def send(self, amount, address=None):
        transfer = self.save(amount, address)
        self.chain.broadcast(transfer.versions[0])
        return transfer

    def stage(self, transfer):
        return self.chain.progress(transfer).stage


@pytest.fixture
def new_desk(tmp_path, node, seed):
    start_height = node.height()

    def make(node=node, url=None, seed=seed, nets="test", network=NETWORK, state=None, **settings):
        if state is None:
            state = stack.enter_context(closing(State(tmp_path / secrets.token_hex(4), network)))
            state.set_fact("start_height", min(start_height, node.height()))
        settings = BitcoinSettings.model_validate(table(url or node.url, **settings))
        chain = stack.enter_context(closing(BitcoinChain(network, nets, settings, seed, state)))
        chain.prepare()
        return Desk(node, chain, state)

    with ExitStack() as stack:
        yield make


@pytest.fixture
def desk(new_desk):
    made = new_desk()
    made.scan()
    return made


def trouble(action, *arguments, **named):
    with pytest.raises(TroubleError) as raised:
        action(*arguments, **named)
    return raised.value.code


def wallet_of(node):
    [name] = set(node.rpc("listwallets")) - {WALLET}
    return name


def lose_wallet(node):
    name = wallet_of(node)
    node.rpc("unloadwallet", load_on_startup=False, wallet=name)
    shutil.rmtree(next(node.folder.rglob(name)))


def test_the_nodes_wallet_is_locked_between_signatures(node, desk):
    desk.fill("2")
    desk.send("1")
    assert node.rpc("getwalletinfo", wallet=wallet_of(node))["unlocked_until"] == 0
    with pytest.raises(RpcError, match="passphrase"):
        node.rpc("sendtoaddress", node.new_address(), "0.1", wallet=wallet_of(node))


def test_each_kind_of_address_is_paid_exactly_and_so_is_the_hot_one(node, desk):
    desk.fill("1", "1", "1", "1")
    addresses = [*map(node.new_address, ("legacy", "p2sh-segwit")), node.new_address().upper()]
    transfers = [desk.send("0.12345678", address) for address in [*addresses, desk.chain.hot_address()]]
    desk.scan(DEPTH)
    assert [desk.stage(transfer) for transfer in transfers] == [Stage.PAID] * 4
    assert {node.received(address) for address in addresses} == {Decimal("0.12345678")}


def test_what_cannot_be_sent_says_why(node, desk, new_desk):
    desk.fill("1")
    sign, order = desk.chain.sign, desk.order
    assert trouble(sign, order("1")) == "wallet-short"
    assert trouble(sign, order("0.00000001")) == "cannot-fund"
    assert trouble(sign, order("0.100000001")) == "bad-amount"
    assert trouble(sign, order("0.1", "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4")) == "bad-address"
    assert trouble(new_desk(fallback_fee_rate=None).chain.sign, order("0.1")) == "no-fee-estimate"
    capped = new_desk(fallback_fee_rate="0.1", max_fee_rate="0.1")
    assert trouble(capped.chain.sign, order("0.1")) == "fee-too-high"
    assert (node.mempool(), node.rpc("listlockunspent", wallet=wallet_of(node))) == ([], [])


def test_the_nodes_own_estimate_sets_the_fee(own_node, new_desk):
    node = own_node()
    desk = new_desk(node)
    desk.scan()
    desk.fill("2")
    address = node.new_address()
    for _ in range(12):
        for _ in range(3):
            node.rpc("sendtoaddress", address=address, amount="0.1", fee_rate=40)
        node.mine()
    node.rpc("syncwithvalidationinterfacequeue")
    entry = node.rpc("getmempoolentry", desk.send("1").first_transaction_id)
    assert 35 < entry["fees"]["base"] * 10**8 / entry["vsize"] < 45


def test_no_coin_is_spent_that_is_saved_for_another_or_may_yet_vanish(node, desk):
    [address] = desk.stock(1)
    node.pay(address, "5")
    desk.fill("2")
    saved = desk.save("1")
    assert trouble(desk.save, "0.5") == "coins-busy"
    desk.chain.broadcast(saved.versions[0])
    assert trouble(desk.save, "0.5") == "coins-busy"
    desk.scan(1)
    desk.send("0.5")
    assert trouble(desk.save, "4") == "wallet-short"
    desk.scan(DEPTH - 2)
    assert desk.stage(desk.send("4")) is Stage.PENDING


def test_coins_left_locked_by_a_kill_are_freed(node, desk):
    desk.fill("2")
    [coin] = node.rpc("listunspent", wallet=wallet_of(node))
    node.rpc("lockunspent", False, [{"txid": coin["txid"], "vout": coin["vout"]}], wallet=wallet_of(node))
    desk.chain.prepare()
    assert desk.chain.holdings()[COIN].hot == read_amount("2")


def test_replacements_keep_their_coin_take_more_if_needed_and_stop_at_the_cap(node, new_desk):
    desk = new_desk(max_fee_rate=1000, fallback_fee_rate=500)
    desk.scan()
    desk.fill("1")
    transfer = desk.send("0.99925")
    desk.node.pay(desk.chain.hot_address(), "1")
    node.mine_only(*set(node.mempool()) - {transfer.first_transaction_id})
    desk.scan()
    for _ in range(6):
        try:
            version = desk.chain.replace(transfer)
        except CannotSendError:
            break
        desk.chain.broadcast(version)
        assert (version.spends, node.mempool()) == (transfer.spends, [version.transaction_id])
        transfer = replace(transfer, versions=[*transfer.versions, version])
    assert len(node.rpc("decoderawtransaction", version.raw.hex())["vin"]) == 2
    assert trouble(desk.chain.replace, transfer) == "fee-too-high"
    assert trouble(desk.chain.broadcast, transfer.versions[0]) == "broadcast-refused"
    desk.scan(DEPTH)
    assert (desk.stage(transfer), node.received(transfer.order.address)) == (Stage.PAID, Decimal("0.99925"))


def test_a_broadcast_can_be_repeated_even_once_its_outputs_are_spent(node, desk):
    desk.fill("2")
    transfer = desk.send("1", desk.chain.hot_address())
    desk.chain.broadcast(transfer.versions[0])
    desk.scan(1)
    desk.chain.broadcast(transfer.versions[0])
    desk.send("1.5")
    desk.scan(DEPTH)
    desk.chain.broadcast(transfer.versions[0])
    assert (desk.stage(transfer), node.mempool()) == (Stage.PAID, [])


def test_a_claim_alone_leads_a_rebuilt_wallet_to_the_version_that_paid(node, desk, new_desk):
    desk.fill("2", "2")
    sent, unsent = desk.send("1"), desk.save("1")
    second = desk.chain.replace(sent)
    desk.chain.broadcast(second)
    sent, unsent = replace(sent, versions=[]), replace(unsent, versions=[])
    assert desk.chain.progress(sent).transaction_id == second.transaction_id
    third = desk.chain.replace(sent)
    desk.chain.broadcast(third)
    node.mine(DEPTH)
    lose_wallet(node)

    rebuilt = new_desk()
    rebuilt.scan()
    found = rebuilt.chain.progress(sent)
    assert (found.stage, found.transaction_id) == (Stage.PAID, third.transaction_id)
    assert rebuilt.chain.holdings()[COIN].hot == read_amount("3") - found.fee
    assert trouble(rebuilt.chain.replace, sent) == "coin-missing"
    assert rebuilt.stage(unsent) is Stage.UNSEEN
    assert rebuilt.chain.replace(unsent).spends == unsent.spends


def test_a_claim_on_what_is_not_ours_is_foreign(node, desk):
    paid = node.pay_many([(desk.chain.hot_address(), "1"), (node.new_address(), "1")])
    desk.scan(1)
    for spends in (f"{paid}:1", f"{paid}:9", f"{paid}:00", f"{'0' * 64}:0", "0xabc:7"):
        assert desk.stage(Transfer("claim", desk.order("0.5"), spends, paid, [])) is Stage.FOREIGN
    assert desk.stage(Transfer("claim", desk.order("0.5"), f"{paid}:0", f"0x{paid}", [])) is Stage.UNSEEN


def test_a_payout_does_not_replace_another_tellers(node, desk, new_desk):
    desk.fill("2")
    ours = desk.save("1")
    new_desk().send("0.5")
    assert trouble(desk.chain.replace, ours) == "coin-contested"
    desk.scan(DEPTH)
    assert desk.stage(ours) is Stage.FAILED


def test_a_payout_from_change_fails_once_a_rival_of_its_parent_is_final(node, desk):
    desk.fill("3")
    parent = desk.send("1")
    rival = desk.chain.replace(parent)
    desk.scan(1)
    child = desk.send("1")
    node.reorganise(1, rival.raw.hex())
    desk.scan(DEPTH - 2)
    assert desk.stage(child) is Stage.STRANDED
    desk.scan(1)
    assert (desk.stage(parent), desk.stage(child)) == (Stage.PAID, Stage.FAILED)


def test_payouts_from_a_coin_that_a_stranger_takes_back_fail_once_that_is_final(node, desk):
    rival = node.double_spend(node.pay(desk.chain.hot_address(), "3"))
    desk.scan(1)
    parent = desk.send("1")
    desk.scan(1)
    child = desk.send("1")
    node.reorganise(2, rival)
    desk.scan(DEPTH - 3)
    assert (desk.stage(parent), desk.stage(child)) == (Stage.STRANDED, Stage.STRANDED)
    desk.scan(1)
    assert (desk.stage(parent), desk.stage(child)) == (Stage.FAILED, Stage.FAILED)


def test_a_rival_whose_own_block_has_gone_fails_no_payout(node, desk):
    paid = node.pay(desk.chain.hot_address(), "3")
    rival = node.double_spend(paid)
    desk.scan(1)
    transfer = desk.send("1")
    node.reorganise(1, rival)
    node.reorganise(1)
    for _ in range(DEPTH):
        node.mine_only()
    desk.scan()
    assert desk.stage(transfer) is Stage.STRANDED
    node.mine_only(node.raw(paid), transfer.versions[0].raw.hex())
    desk.scan(DEPTH)
    assert desk.stage(transfer) is Stage.PAID


def test_a_payout_whose_block_goes_is_pending_again(node, desk):
    desk.fill("2")
    transfer = desk.send("1")
    desk.scan(DEPTH)
    node.reorganise(DEPTH)
    assert desk.chain.scan().fork_height == node.height() - DEPTH
    assert desk.stage(transfer) is Stage.PENDING


def test_a_lost_wallet_is_made_again_with_what_it_missed(node, desk):
    [address] = desk.stock(1)
    node.pay(address, "1")
    desk.scan(DEPTH)
    lose_wallet(node)
    node.pay(address, "2")
    node.mine(210)
    with pytest.raises(NodeError):
        desk.scan()
    desk.chain.prepare()
    assert not desk.chain.scan().is_caught_up
    assert desk.scan() == [1, 2]
    assert desk.stage(desk.send("2.5")) is Stage.PENDING


def test_payments_to_addresses_that_another_teller_gave_out_are_found(node, desk):
    near, far = desk.chain.addresses(2, 1)[0], desk.chain.addresses(1010, 1)[0]
    node.pay(near, "1")
    assert desk.scan(DEPTH) == []
    node.pay(far, "2")
    node.mine()
    desk.stock(1011)
    assert desk.scan() == [1, 2]


def test_an_import_that_was_cut_short_is_done_again(node, relay, new_desk):
    desk = new_desk(url=relay.url)
    node.pay_many([(address, "1") for address in desk.chain.addresses(0, 12)])
    desk.stock(1)
    relay.unanswered.add("rescanblockchain")
    assert trouble(desk.scan, 1) == "node-unreachable"
    relay.unanswered.clear()
    desk.stock(11)
    assert desk.scan() == [1] * 12


def test_a_block_costs_as_many_calls_with_many_addresses_as_with_ten(node, relay, new_desk):
    desk, counts = new_desk(url=relay.url), []
    for more in (10, 290):
        address = desk.stock(more)[-1]
        desk.scan()
        node.pay(address, "1")
        relay.calls.clear()
        assert len(desk.scan(1)) == len(counts) + 1
        counts.append(dict(relay.calls))
    assert counts[0] == counts[1]


def test_a_watcher_sees_the_same_and_holds_no_key(node, desk, new_desk):
    watcher = new_desk(seed=None, public_key=desk.chain.public_key())
    assert watcher.stock(2) == desk.stock(2)
    node.pay_many([(address, "1") for address in watcher.state.addresses()])
    assert watcher.scan(DEPTH) == desk.scan() == [1, 1]
    assert watcher.chain.holdings() == desk.chain.holdings()
    [name] = [name for name in node.rpc("listwallets") if name.endswith("-watch")]
    assert not node.rpc("getwalletinfo", wallet=name)["private_keys_enabled"]


def test_the_cold_address_is_counted_apart_and_never_spent(node, desk, new_desk):
    cold = Keys(NETWORK, "test", secrets.token_bytes(64), None).hot_address(node.new_address().split("1")[0])
    desk.fill("3")
    desk.send("2", cold)
    desk.scan(205)
    desk = new_desk(cold_address=cold, state=desk.state)
    assert [desk.chain.holdings()[COIN].cold for _ in range(2)] == [None, read_amount("2")]
    assert trouble(desk.send, "1.5") == "wallet-short"
    desk.send("0.5", cold)
    desk.scan(1)
    assert desk.chain.holdings()[COIN].cold == read_amount("2.5")


def test_a_killed_node_loses_its_mempool_and_nothing_else(own_node, new_desk):
    node = own_node()
    desk = new_desk(node)
    desk.scan()
    desk.fill("2")
    [address] = desk.stock(1)
    paid = node.raw(node.pay(address, "1"))
    transfer = desk.send("1")
    desk.scan()
    node.kill()
    assert trouble(desk.chain.check) == "node-unreachable"
    node.start()
    desk.chain.prepare()
    node.broadcast(paid)
    desk.chain.broadcast(transfer.versions[0])
    assert (desk.scan(DEPTH), desk.stage(transfer)) == ([1], Stage.PAID)


def test_another_node_that_never_saw_the_last_scanned_block_takes_over(own_node, new_desk):
    node, other = own_node(), own_node()
    desk = new_desk(node)
    [address] = desk.stock(1)
    node.pay(address, "1")
    desk.scan(DEPTH)
    other.rpc("invalidateblock", other.rpc("getblockhash", 1))
    copy_blocks(node, other)
    node.pay(address, "2")
    assert desk.scan(1) == [1, 2]
    other.mine(2)
    assert new_desk(other, state=desk.state).scan() == [1]


def test_a_node_that_does_not_fit_the_settings_is_refused(node, desk, new_desk):
    network, coin = ("bitcoin", "BTC") if NETWORK == "litecoin" else ("litecoin", "LTC")
    currencies = {coin: {"max_payout": "1", "max_daily": "1"}}
    assert trouble(new_desk, network=network, currencies=currencies) == "wrong-chain"
    assert trouble(new_desk, nets="main") == "wrong-chain"
    for cold in ("nonsense", desk.chain.hot_address().upper()):
        assert trouble(new_desk, cold_address=cold) == "bad-cold-address"
    with pytest.raises(NodeError, match="refuses the user or the password") as raised:
        new_desk(url=node.url.replace(node.password, "mistyped"))
    assert "mistyped" not in str(raised.value)


def test_a_node_whose_last_block_is_old_is_behind(node, new_desk, monkeypatch):
    desk = new_desk(max_block_age_seconds=3600)
    mined = node.rpc("getblockheader", node.rpc("getbestblockhash"))["time"]
    monkeypatch.setattr("time.time", lambda: mined + 3601)
    assert trouble(desk.chain.check) == "node-behind"
