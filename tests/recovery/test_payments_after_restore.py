"""Deposit addresses and payments come back after a restore, from the feed, from the teller, or from both."""

import random

import pytest

from tests.cashier.paying import (
    PAYMENTS,
    STOCK,
    address,
    ask,
    depositor,
    money,
    refused_for,
    report,
    report_wallets,
    set_terms,
    spend,
    stock,
    try_ask,
    try_stock,
)
from tests.recovery.steps import unfreeze
from tests.recovery.test_any_history import replay
from tests.recovery.test_reconciliation import REPLAY
from tests.support.api import refusal
from tests.support.seeds import FIRST_SEED, IS_SOAK


async def payments_of(api):
    listed = (await api.get(PAYMENTS))["payments"]
    return {one["id"]: (one["player"], one["status"], one["state"] == "credited") for one in listed}


async def test_a_restored_house_gives_out_no_spare_that_it_had(api, player, backup, restored):
    other = await api.new_player({})
    await stock(api, 0, 1)
    epoch, file = (await api.get("/v1/house"))["epoch"], await backup()
    await ask(player)
    api = await restored(file, player, other)
    assert refused_for(await try_stock(api, 2, epoch=epoch)) == (409, "epoch")
    assert (await stock(api, 0, 1))["spares"] == 0
    await stock(api, 0, player=player.id)
    await unfreeze(api)
    assert refusal(await try_ask(other)) == (409, "conflict")
    assert (await ask(player))["address"] == address(0)


async def test_the_feed_alone_gives_back_owners_and_payments_under_their_old_ids(api, backup, restored):
    file = await backup()
    player = await api.new_player({})
    await stock(api, 0, 1)
    await ask(player)
    await report_wallets(api, alerts=[{"code": "reversal", "message": "A deposit was reversed."}])
    await report(api, "confirmed", number=1, to=1)
    await report(api, "confirmed")
    await spend(api, player, "70")
    for status in ("gone", "seen", "confirmed"):
        await report(api, status)
    kinds = ("payment.changed", "deposit.credited", "deposit.reversed", "deposit_address.assigned")
    feed, told = await api.events(), [event["id"] for event in await api.events(*kinds)]
    payments = [one | {"needed": None} for one in (await api.get(PAYMENTS))["payments"]]
    deposits, addresses = await api.get("/v1/cashier/deposits"), await api.get(STOCK)

    api = await restored(file)
    for _ in range(2):
        await replay(api, feed)
    await unfreeze(api)
    assert (await api.get(PAYMENTS))["payments"] == payments
    assert (await api.get("/v1/cashier/deposits"), await api.get(STOCK)) == (deposits, addresses)
    assert [event["id"] for event in await api.events(*kinds)] == told


async def test_a_reversal_waits_for_the_end_of_the_freeze(api, backup, restored):
    player = await depositor(api)
    await report(api, "confirmed")
    api = await restored(await backup(), player)
    await report(api, "gone")
    await report(api, "confirmed", "5", number=1)
    assert await money(player) == ("105", "0")
    await unfreeze(api)
    assert await money(player) == ("5", "0")
    assert (await api.events("payment.changed"))[-1]["data"]["state"] == "reversed"


async def test_a_damaged_event_is_named_and_changes_nothing(api, backup, restored):
    await depositor(api)
    other = await api.new_player({})
    file = await backup()
    await report(api, "seen")
    (event,) = await api.events("payment.changed")
    api = await restored(file)
    for damage in (
        {"key": "a b"},
        {"confirmations": 2**63},
        {"status": "lost"},
        {"network": "solana"},
        {"address": "0x1"},
        {"currency": "BTC"},
        {"player": other.id},
    ):
        outcome = await api.post(REPLAY, {"events": [event | {"data": event["data"] | damage}]})
        assert len(outcome["failed"]) == 1, damage
    assert await payments_of(api) == {}


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + (100 if IS_SOAK else 6)))
async def test_the_teller_and_any_part_of_the_feed_agree_in_any_order(api, clock, backup, restored, seed):
    chance = random.Random(seed)
    player = await depositor(api)
    await set_terms(api, least_deposit="1")
    last, backup_step = {}, chance.randrange(8)
    for step in range(16):
        clock.advance(1000)
        if step == backup_step:
            file, kept = await backup(), len(await api.events())
        number = chance.randrange(3)
        last[number] = chance.choice(("seen", "confirmed", "confirmed", "gone"))
        await report(api, last[number], number=number)
        if int((await money(player))[0]) > 40 + step and chance.random() < 0.5:
            await spend(api, player, str(40 + step))
    feed, payments, (available, debt) = await api.events(), await payments_of(api), await money(player)
    is_whole = seed % 2 == 0
    end = len(feed) if is_whole else chance.randrange(kept, len(feed))
    forgiven = sum(
        int(event["data"]["amount"]) for event in feed[end:] if event["type"] == "balance.adjusted"
    )

    api = await restored(file, player)
    middle = chance.randint(1, end - 1)
    steps = [replay(api, feed[:middle]), replay(api, feed[middle:end])]
    for number, status in last.items():
        steps.insert(chance.randint(0, len(steps)), report(api, status, number=number))
    for step in steps:
        await step
    await unfreeze(api)
    assert await payments_of(api) == payments
    now_available, now_debt = await money(player)
    assert int(now_available) - int(now_debt) == int(available) - int(debt) + forgiven
    if is_whole:
        assert now_debt == debt
