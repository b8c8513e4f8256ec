"""The node for these tests: litecoind, or the bitcoind whose path is in TEST_BITCOIND."""

import os

from tests.support.litecoin import COMMON_OPTIONS, Litecoin


class Bitcoin(Litecoin):
    command = (os.environ.get("TEST_BITCOIND"), *COMMON_OPTIONS)


Node, NETWORK, COIN = (Bitcoin, "bitcoin", "BTC") if Bitcoin.command[0] else (Litecoin, "litecoin", "LTC")
DEPTH = 3


def table(url, **settings):
    return {
        "rpc_url": url,
        "confirmations": DEPTH,
        "fallback_fee_rate": 10,
        "replace_after_blocks": 2,
        "spare_addresses": 4,
        "currencies": {COIN: {"max_payout": "100", "max_daily": "1000"}},
        **settings,
    }


def codes(teller):
    return [alert.code for alert in teller.alerts]


def advance(node, teller, blocks=DEPTH):
    node.mine(blocks)
    teller.run_pass()


def fill(node, teller, *amounts):
    """One coin in the hot wallet for each amount."""
    node.pay_many([(teller.chain.hot_address(), amount) for amount in amounts])
    advance(node, teller, 1)


def copy_blocks(source, target):
    for height in range(1, source.height() + 1):
        target.rpc("submitblock", source.rpc("getblock", source.rpc("getblockhash", height), 0))
