import pytest

from cutcard.client.amounts import read_amount as coins
from cutcard_teller.chain import Holding
from cutcard_teller.ethereum import scanning

pytestmark = pytest.mark.external


def test_ether_counts_only_where_it_really_moved(anvil, wallet):
    address = wallet.addresses[0]
    anvil.transact(anvil.exchange, "payInRevertedCall(address[],uint256[])", [address], [5], value=5)
    anvil.transact(anvil.exchange, "delegateTo(address)", address, value=7)
    anvil.deploy("Parting", "(address)", address, value=9)
    wallet.scan()
    assert wallet.payments() == [(address, "ETH", 9)]
    assert anvil.balance(address).scaleb(18) == 9


def test_ether_from_five_hundred_calls_down_is_found(anvil, wallet):
    deep, address = anvil.deploy("Deep"), wallet.addresses[0]
    anvil.rpc("evm_setBlockGasLimit", 10**9)  # Leaner code than ours gets as deep within a usual block.
    anvil.transact(deep, "pay(address,uint256)", address, 500, value=11, gas=10**9)
    wallet.mine()
    assert wallet.payments() == [(address, "ETH", 11)]


@pytest.mark.parametrize("currency", ["ETH", "USDT"])
def test_a_payment_keeps_its_key_from_the_mempool_to_the_block(anvil, wallet, currency):
    anvil.pay(wallet.addresses[0], "2", currency)
    [waiting], [mined] = wallet.scan().payments, wallet.mine().payments
    assert (waiting.key, waiting.amount, waiting.height) == (mined.key, coins("2"), None)
    assert mined.height == anvil.height()


def test_a_waiting_transfer_of_tokens_that_the_sender_lacks_is_not_shown(anvil, wallet):
    anvil.pay(wallet.addresses[0], "2", "USDT", sender=anvil.accounts[5])
    assert wallet.scan().payments == wallet.mine().payments == []


def test_a_node_that_drafts_no_block_shows_payments_once_mined(anvil, wallet, monkeypatch):
    node = wallet.chain._node
    call = node.call
    monkeypatch.setattr(node, "call", lambda *asked: None if "pending" in asked else call(*asked))
    anvil.pay(wallet.addresses[0], "2")
    assert wallet.scan().payments == []
    assert len(wallet.mine().payments) == 1


def test_a_payment_that_moves_to_another_block_is_never_gone(anvil, wallet):
    sent = anvil.pay(wallet.addresses[0], "2", "USDT")
    [before] = wallet.mine(2).payments
    raw = anvil.raw(sent)
    anvil.reorganise(2)
    anvil.broadcast(raw)
    scan = wallet.mine()
    assert [(each.key, each.height) for each in scan.payments] == [(before.key, before.height + 2)]
    assert (scan.gone, scan.fork_height) == ([], before.height - 1)


def test_a_reorganisation_of_every_scanned_block_is_followed(anvil, wallet):
    wallet.state.set_fact("start_height", anvil.height() + 1)
    anvil.pay(wallet.addresses[0], "2")
    [payment] = wallet.mine().payments
    assert wallet.chain.holdings()["ETH"] == Holding(hot=0, unswept=coins("2"))
    anvil.reorganise(1)
    assert wallet.scan().gone == [payment.key]
    assert wallet.chain.holdings()["ETH"] == Holding(hot=0, unswept=0)


def test_a_long_way_is_scanned_in_steps(anvil, wallet, monkeypatch):
    monkeypatch.setattr(scanning, "BLOCKS_PER_SCAN", 3)
    for amount in "1234567":
        anvil.pay(wallet.addresses[0], amount)
        anvil.mine()
    assert [wallet.scan().is_caught_up for _ in range(3)] == [False, False, True]
    assert len(wallet.payments()) == 7
    assert wallet.chain.holdings()["ETH"].unswept == coins("28")


def test_the_calls_for_a_block_do_not_grow_with_the_addresses(anvil, relay, new_wallet):
    wallet, counts = new_wallet(rpc_url=relay.url), []
    wallet.scan()
    for more in (7, 500):
        wallet.state.add_addresses(wallet.chain.addresses(len(wallet.state.addresses()), more))
        anvil.pay(list(wallet.state.addresses())[-1], "1", "USDT")
        relay.calls.clear()
        assert len(wallet.mine().payments) == 1
        counts.append(relay.calls.total())
    assert counts[0] == counts[1]
