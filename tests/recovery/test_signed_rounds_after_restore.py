"""A restore refunds what signed rounds had reserved, and a replay books how they really ended."""

from tests.recovery.steps import unfreeze
from tests.recovery.test_reconciliation import REPLAY
from tests.support.api import refusal
from tests.support.signed_rounds import SEED, WINNING_HAND, WINNING_SPREAD, relay, stacked_bet, stacked_deal
from tests.support.signing import signing_player
from tests.support.verifying import verify

TEN = {"ante": "10"}


async def test_reservations_come_back_and_lost_results_are_replayed(api, stack, backup, restored, tmp_path):
    player = await signing_player(api)
    sealed = await stacked_bet(player, stack, WINNING_HAND, TEN)
    dealt = await stacked_deal(player, stack, WINNING_SPREAD, TEN, "red-dog", reserved="7")
    file = await backup()
    await player.decide(dealt, "raise", "4")
    await player.decide(await stacked_deal(player, stack, "3c 5d 9h", TEN, "red-dog"), "raise")
    feed, kept = await api.events(), await player.export()

    after = await restored(file, player)
    assert await player.balance() == {"available": "1000", "held": "0"}
    assert refusal(await relay(after, sealed, SEED)) == (409, "conflict")
    assert refusal(await relay(after, dealt, signed=player.decision(dealt, "raise"))) == (409, "conflict")
    for _ in range(2):
        assert (await after.post(REPLAY, {"events": feed}))["failed"] == []
        assert await player.balance() == {"available": "994", "held": "0"}

    await unfreeze(after)
    assert refusal(await player.try_bet(TEN)) == (403, "signature-required")
    await player.play(TEN)
    report = verify(tmp_path, await after.first_public_key(), kept + await player.export())
    assert (report["errors"], report["unreadable"]) == ([], [])
