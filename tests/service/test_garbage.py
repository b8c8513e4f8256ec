"""Collecting cycles pauses every request, so a round must be freed without the collector."""

import gc

from cutcard.ledger.wallet import Wallet


def live_wallets():
    return sum(type(thing) is Wallet for thing in gc.get_objects())


async def test_a_round_leaves_no_wallet_for_the_collector(player):
    gc.collect()
    gc.disable()
    try:
        before = live_wallets()
        await player.play({"ante": "1"})
        assert live_wallets() == before
    finally:
        gc.enable()
