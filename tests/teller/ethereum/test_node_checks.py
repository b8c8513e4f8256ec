import time

import pytest

from cutcard_teller.chain import NodeError
from cutcard_teller.ethereum.node import RefusedError
from tests.teller.ethereum.wallets import CAPS, stranger

pytestmark = pytest.mark.external


def trouble(action):
    with pytest.raises(NodeError) as raised:
        action()
    return f"{raised.value.code}: {raised.value}"


def test_a_good_node_passes(anvil, wallet):
    wallet.chain.prepare()
    assert wallet.chain.check() == anvil.height()


def test_each_token_is_checked_at_start(anvil, new_wallet):
    contracts = {
        "has 18 decimals, and USDT has 6": anvil.deploy_token("USDT", decimals=18),
        "another symbol": anvil.deploy_token("UNI", decimals=6),
        "is no token": stranger(),
        "does not answer as a token": anvil.exchange,
    }
    for words, contract in contracts.items():
        found = trouble(
            new_wallet(currencies={"ETH": CAPS, "USDT": CAPS | {"contract": contract}}).chain.prepare
        )
        assert found.startswith("wrong-token")
        assert words in found


def test_a_node_without_traces_is_refused_at_start(relay, new_wallet):
    relay.refused["debug_traceBlockByHash"] = "the method does not exist"
    assert trouble(new_wallet(rpc_url=relay.url).chain.prepare).startswith("node-lacks-traces")


def test_a_node_whose_last_block_is_old_is_behind(new_wallet, monkeypatch):
    chain = new_wallet(max_block_age_seconds=3_600).chain
    chain.check()
    later = time.time() + 7_200
    monkeypatch.setattr(time, "time", lambda: later)
    assert "last block is over 3600 seconds old" in trouble(chain.check)


def test_no_error_shows_the_url(relay, new_wallet):
    relay.unanswered.add("eth_chainId")
    with pytest.raises(NodeError, match="does not answer") as raised:
        new_wallet(rpc_url=relay.url + "/secret").chain.check()
    assert raised.value.__suppress_context__
    assert "secret" not in str(raised.value)
    assert "secret" not in str(RefusedError("eth_call", {"message": "limit reached for https://node/secret"}))


def test_a_chain_that_shares_none_of_the_kept_blocks_is_another_chain(anvil, wallet, monkeypatch):
    monkeypatch.setattr("cutcard_teller.ethereum.position.KEPT_BLOCKS", 4)
    wallet.mine(8)
    anvil.reorganise(3)
    assert wallet.scan().fork_height == anvil.height() - 3
    anvil.reorganise(5)
    assert trouble(wallet.scan).startswith("wrong-chain")
