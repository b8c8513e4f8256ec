"""What has broken other payment software, with a real node, house and teller."""

from contextlib import closing
from decimal import Decimal

import pytest

from cutcard.client.amounts import read_amount
from cutcard_teller.chain import Order, Purpose
from cutcard_teller.opening import open_teller
from cutcard_teller.settings import settings_from
from tests.support.litecoin import WALLET
from tests.teller.bitcoin.nodes import COIN, DEPTH, NETWORK, advance, codes, copy_blocks, fill, table

pytestmark = pytest.mark.external


def depositor(casino):
    player = casino.new_player()
    return player, casino.address(player, COIN)


def states(casino, player):
    return [payment["state"] for payment in casino.payments(player)]


def withdraw(casino, node, amount="1"):
    address = node.new_address()
    return casino.withdraw(casino.new_player({COIN: amount}), amount, COIN, address), address


def test_a_deposit_is_credited_at_the_depth_and_paid_out_exactly(node, casino, start):
    teller = start(node)
    player, address = depositor(casino)
    node.pay(address, "2.00000001")
    teller.run_pass()
    assert states(casino, player) == ["confirming"]
    advance(node, teller, DEPTH - 1)
    assert (casino.payments(player)[0]["confirmations"], casino.balance(player, COIN)) == (DEPTH - 1, "0")
    advance(node, teller, 1)
    assert casino.balance(player, COIN) == "2.00000001"

    home = node.new_address()
    withdrawal = casino.withdraw(player, "1.23456789", COIN, home)
    teller.run_pass()
    [sent] = node.mempool()
    advance(node, teller, DEPTH - 1)
    assert casino.withdrawal(withdrawal)["state"] == "claimed"
    advance(node, teller, 1)
    assert casino.withdrawal(withdrawal)["transaction_id"] == sent
    assert node.received(home) == Decimal("1.23456789")
    assert teller.chain.holdings()[COIN].hot == read_amount("0.76543212") - teller.state.fees()
    assert teller.alerts == []


def test_a_deposit_replaced_by_one_to_somebody_else_is_never_credited(node, casino, start):
    teller = start(node)
    player, address = depositor(casino)
    paid = node.pay(address, "1")
    teller.run_pass()
    node.broadcast(node.double_spend(paid))
    teller.run_pass()
    assert states(casino, player) == ["gone"]
    advance(node, teller)
    assert (states(casino, player), casino.balance(player, COIN)) == (["gone"], "0")


def test_a_deposit_whose_fee_is_raised_is_credited_once(node, casino, start):
    teller = start(node)
    player, address = depositor(casino)
    paid = node.pay(address, "1")
    teller.run_pass()
    node.rpc("bumpfee", paid)
    teller.run_pass()
    assert sorted(states(casino, player)) == ["confirming", "gone"]
    advance(node, teller)
    assert casino.balance(player, COIN) == "1"


def test_a_deposit_reorganised_away_before_the_depth_is_not_credited(node, casino, start):
    teller = start(node)
    player, address = depositor(casino)
    rival = node.double_spend(node.pay(address, "1"))
    advance(node, teller, DEPTH - 1)
    node.reorganise(DEPTH - 1, rival)
    advance(node, teller)
    assert (states(casino, player), casino.balance(player, COIN), teller.alerts) == (["gone"], "0", [])


@pytest.mark.parametrize("is_double_spent", [True, False])
def test_a_credit_reorganised_away_is_reversed_and_counts_once_if_mined_again(
    node, casino, start, is_double_spent
):
    teller = start(node)
    player, address = depositor(casino)
    paid = node.pay(address, "1")
    rivals = [node.double_spend(paid)] if is_double_spent else []
    advance(node, teller)
    assert casino.balance(player, COIN) == "1"
    node.reorganise(DEPTH, *rivals)
    teller.run_pass()
    assert (states(casino, player), casino.balance(player, COIN)) == (["reversed"], "0")
    assert codes(teller) == ["deposit-reversed"]

    node.reorganise(DEPTH, node.raw(paid))
    advance(node, teller)
    assert (states(casino, player), casino.balance(player, COIN)) == (["credited"], "1")


def test_a_credit_that_moves_to_another_block_between_two_passes_stands(node, casino, start):
    teller = start(node)
    player, address = depositor(casino)
    node.mine()
    paid = node.pay(address, "1")
    advance(node, teller)
    node.reorganise(DEPTH + 1, node.raw(paid))
    teller.run_pass()
    assert (states(casino, player), casino.balance(player, COIN), teller.alerts) == (["credited"], "1", [])


def test_each_output_is_credited_but_one_of_zero(node, casino, start):
    teller = start(node)
    (one, first), (other, second) = depositor(casino), depositor(casino)
    node.pay_many([(first, "1"), (second, "0.5"), (first, "1")])
    # No node relays an output of zero, but a miner can include it.
    coin = node.rpc("listunspent")[0]
    outputs = [{second: "0"}, {node.new_address(): coin["amount"] - Decimal("0.001")}]
    unsigned = node.rpc("createrawtransaction", [{"txid": coin["txid"], "vout": coin["vout"]}], outputs)
    node.mine_only(node.rpc("signrawtransactionwithwallet", unsigned)["hex"])
    advance(node, teller)
    assert (casino.balance(one, COIN), casino.balance(other, COIN)) == ("2", "0.5")
    assert (states(casino, other), teller.alerts) == (["credited"], [])


def test_a_withdrawal_to_another_player_is_paid_and_credited_once_and_change_is_no_deposit(
    node, casino, start
):
    teller = start(node)
    (payer, first), (payee, second) = depositor(casino), depositor(casino)
    node.pay(first, "3")
    advance(node, teller)
    withdrawal = casino.withdraw(payer, "1", COIN, second)
    teller.run_pass()
    advance(node, teller)
    assert casino.withdrawal(withdrawal)["state"] == "sent"
    assert teller.chain.holdings()[COIN].hot == read_amount("3") - teller.state.fees()
    for each in (teller, start(node, "rebuilt")):
        advance(node, each)
        assert (casino.balance(payer, COIN), casino.balance(payee, COIN)) == ("2", "1")
        assert sorted(payment.address for payment in each.state.payments(0)) == sorted([first, second])
        assert each.alerts == []


def test_a_broadcast_whose_answer_is_lost_pays_once(node, relay, casino, start):
    teller = start(relay)
    fill(node, teller, "2", "2")
    withdrawal, address = withdraw(casino, node)
    relay.unanswered.add("sendrawtransaction")
    teller.run_pass()
    assert (codes(teller), casino.withdrawal(withdrawal)["state"]) == (["node-unreachable"], "claimed")
    teller.run_pass()
    assert len(node.mempool()) == 1
    advance(node, teller)
    assert (casino.withdrawal(withdrawal)["state"], node.received(address)) == ("sent", 1)


@pytest.mark.parametrize("winner", [0, 1], ids=["the first is mined", "the replacement is mined"])
def test_a_stuck_payout_is_replaced_while_later_ones_go_on(node, casino, start, winner):
    teller = start(node)
    fill(node, teller, "2", "2")
    stuck, address = withdraw(casino, node)
    teller.run_pass()
    [first] = node.mempool()
    first_fee = node.rpc("getmempoolentry", first)["fees"]["base"]
    later, other_address = withdraw(casino, node)
    teller.run_pass()
    node.mine_only(*set(node.mempool()) - {first})
    node.mine_only()
    teller.run_pass()
    [second] = node.mempool()
    assert node.rpc("getmempoolentry", second)["fees"]["base"] > first_fee

    version = teller.state.open_transfers()[0].versions[winner]
    node.mine_only(version.raw.hex())
    advance(node, teller)
    assert casino.withdrawal(stuck)["transaction_id"] == [first, second][winner]
    assert casino.withdrawal(later)["state"] == "sent"
    assert (node.received(address), node.received(other_address), teller.alerts) == (1, 1, [])
    assert teller.chain.holdings()[COIN].hot == read_amount("2") - teller.state.fees()


def test_a_payout_fails_only_once_its_coin_is_finally_spent_by_something_else(node, casino, start):
    teller = start(node)
    fill(node, teller, "2")
    player, address = casino.new_player({COIN: "1"}), node.new_address()
    withdrawal = casino.withdraw(player, "1", COIN, address)
    # Signed for the operator, and never known to the teller's state.
    rival = teller.chain.sign(Order(Purpose.COLD, COIN, read_amount("1"), node.new_address()))
    teller.run_pass()
    node.mine_only(rival.raw.hex())
    advance(node, teller, DEPTH - 2)
    assert casino.withdrawal(withdrawal)["state"] == "claimed"
    advance(node, teller, 1)
    assert (casino.withdrawal(withdrawal)["state"], casino.balance(player, COIN)) == ("failed", "1")
    assert (codes(teller), node.received(address)) == (["payout-failed"], 0)


def test_a_node_that_is_behind_or_on_another_chain_moves_nothing(own_node, casino, start, seed, tmp_path):
    node, other = own_node(), own_node()
    teller = start(node)
    fill(node, teller, "2")
    player, deposit_address = depositor(casino)
    withdrawal, address = withdraw(casino, node)

    def assert_halted(teller, code):
        teller.run_pass()
        assert codes(teller) == [code]
        assert (casino.payments(player), casino.withdrawal(withdrawal)["state"]) == ([], "approved")

    other.pay(deposit_address, "5")
    other.mine(2 * DEPTH)
    general = {"house_url": casino.url, "nets": "test", "operator_key_file": "teller.key"}
    settings = settings_from(general | {NETWORK: table(other.url)}, tmp_path)
    with closing(open_teller(settings, NETWORK, seed)) as misled:
        assert_halted(misled, "wrong-chain")

    scanned = node.rpc("getbestblockhash")
    node.rpc("invalidateblock", scanned)
    assert_halted(teller, "node-behind")
    node.rpc("reconsiderblock", scanned)

    node.pay(deposit_address, "1")
    node.mine(DEPTH)
    # It hears of two blocks, and has yet to fetch them.
    other.rpc("invalidateblock", other.rpc("getblockhash", 1))
    copy_blocks(node, other)
    coming = other.mine(2)
    for block in coming:
        node.rpc("submitheader", other.rpc("getblockheader", block, False))
    assert_halted(teller, "node-behind")
    for block in coming:
        node.rpc("submitblock", other.rpc("getblock", block, 0))
    teller.run_pass()
    advance(node, teller)
    assert (casino.balance(player, COIN), node.received(address), teller.alerts) == ("1", 1, [])


def test_a_node_pruned_past_the_cursor_moves_nothing(own_node, casino, start):
    node = own_node("-prune=1")
    teller = start(node)
    fill(node, teller, "2")
    player, address = depositor(casino)
    withdrawal, _ = withdraw(casino, node)
    [wallet] = set(node.rpc("listwallets")) - {WALLET}
    node.rpc("unloadwallet", wallet=wallet)
    node.pay(address, "1")
    node.mine(DEPTH)
    prune(node)

    teller.run_pass()
    teller.run_pass()
    assert codes(teller) == ["node-pruned"]
    # A new wallet fares no better than the old one.
    watcher = start(node, "watcher", watch_only=True, public_key=teller.chain.public_key())
    assert codes(watcher) == ["node-pruned"]
    assert (casino.payments(player), casino.withdrawal(withdrawal)["state"]) == ([], "approved")


def prune(node):
    """A node prunes only whole files of 128 MiB, and only once it has 1,000 blocks."""
    node.rpc("unloadwallet")
    node.rpc("generatetodescriptor", 137, f"raw(6a{'00' * 990_000})")
    node.mine(1001 - node.height())
    assert node.rpc("pruneblockchain", node.height()) > 0
