"""The second key's amounts, and what waited for it, come back after a restore."""

import pytest

from tests.cashier.steps import take_steps, try_step, withdraw
from tests.cashier.test_second_key import PATH, require_two_keys, try_credit, waits
from tests.recovery.steps import unfreeze
from tests.recovery.test_terms_after_restore import replay
from tests.support.api import ok


@pytest.mark.parametrize("order", [1, -1])
async def test_a_replay_brings_back_the_amounts_and_only_what_still_waited(
    api, player, clock, backup, restored, order
):
    ann = await api.staff("cashier", name="Ann")
    withdrawal = await withdraw(player, "200")
    await api.post(PATH, {"currency": "BTC", "above": "1"})
    file, known = await backup(), len(await api.events())
    for currency, above in (("USDT", "5"), ("USDT", "100"), ("BTC", None)):
        clock.advance(1)
        await api.post(PATH, {"currency": currency, "above": above})
    waits(await try_step(ann, withdrawal, "approve"))
    waits(await try_credit(ann, player, "deposit"))
    ok(await try_credit(api, player, "deposit"))
    mistake = waits(await try_credit(ann, player, "adjustment", amount="999"))
    await ann.post(f"{PATH}/{mistake['id']}/dismiss")
    waits(await try_credit(ann, player, "adjustment"))
    lost, feed = await api.get(PATH), (await api.events())[known:]

    after = await restored(file, player)
    await replay(after, feed[::order])
    await replay(after, feed)
    assert await after.get(PATH) == {"amounts": {"USDT": "100"}, "waiting": lost["waiting"][::order]}
    await after.post("/v1/reconciliation/unpaid", {"withdrawals": [withdrawal["id"]]})
    await unfreeze(after)
    waits(await try_step(after.with_key(ann.key), withdrawal, "approve"))
    await take_steps(after, withdrawal, "approve")
    ok(await try_credit(after, player, "adjustment"))
    assert (await player.balance())["available"] == "1000.000002"


async def test_what_was_done_by_hand_since_the_restore_stands(api, player, clock, backup, restored):
    file = await backup()
    await require_two_keys(api)
    waits(await try_credit(api, player, "deposit"))
    feed = await api.events()
    clock.advance(1)
    after = await restored(file, player)
    await require_two_keys(after, "50")
    again = waits(await try_credit(after, player, "deposit"))
    await replay(after, feed)
    assert await after.get(PATH) == {"amounts": {"USDT": "50"}, "waiting": [again]}
