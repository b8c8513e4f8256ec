"""For any history and any moment of backup, restore and replay give the lost store's money back."""

import random

import pytest

from cutcard.base.money import load_amount, load_amounts
from cutcard.ledger.debts import read_debts
from cutcard.recovery.backup import back_up
from tests.promotions.support import settle_races
from tests.recovery.history import History
from tests.recovery.steps import unfreeze
from tests.recovery.test_reconciliation import REPLAY
from tests.support.seeds import FIRST_SEED, IS_SOAK, seed_the_cards

SEEDS = range(FIRST_SEED, FIRST_SEED + (200 if IS_SOAK else 8))
STEPS = 60


async def money_of(house, api):
    balances = await house.store.rows("SELECT player, available, held, withdraw_only FROM balances")
    withdrawals = await house.store.rows("SELECT reference, state, fee, automatic FROM withdrawals")
    payments = (await api.get("/v1/cashier/payments", limit=100))["payments"]
    entries = await house.store.rows("SELECT legs FROM ledger")
    races = (await api.get("/v1/races", limit=100))["races"]
    commissions = (await api.get("/v1/referral/commissions"))["commissions"]
    return {
        "balances": {row[0]: [load_amount(row[column]) for column in (1, 2, 3)] for row in balances},
        "debts": {key: debt.total for key, debt in (await read_debts(house.store)).items() if debt.total},
        "withdrawals": {reference: facts for reference, *facts in withdrawals},
        "payments": {each["id"]: (each["player"], each["status"], each["state"]) for each in payments},
        "fees": sum(load_amounts(row["legs"]).get("fees", 0) for row in entries),
        "terms": await api.get("/v1/cashier/terms"),
        "standings": {race["id"]: await standings_of(api, race) for race in races},
        "commissions": {each["player"]: each for each in commissions if each["accrued"] != "0"},
    }


async def standings_of(api, race):
    page = await api.get(f"/v1/races/{race['id']}/standings")
    return race["state"], page["standings"]


def steps_by_hand(lost_events, api):
    """What an operator would enter from their own records."""

    async def repeat(event):
        data = event["data"]
        money = {name: data.get(name) for name in ("currency", "amount", "reference")}
        if event["type"] == "withdrawal.sent":
            path = f"/v1/reconciliation/players/{data['player']}/paid"
            body = money | {"address": data["address"], "transaction_id": data["transaction_id"]}
        elif event["type"] == "balance.adjusted":
            path = f"/v1/players/{data['player']}/adjustments"
            body = money | {name: data[name] for name in ("direction", "reason", "repays_debt")}
        else:
            path, body = f"/v1/players/{data['player']}/deposits", money
        reply = await api.send("POST", path, body)
        if event["type"] == "deposit.reversed" and reply.status_code == 200:
            path = f"/v1/deposits/{reply.json()['id']}/reverse"
            reply = await api.send("POST", path, {"reason": data["reason"]})
        # The player may not be back yet, or their money.
        assert reply.status_code in (200, 404, 409), reply.text

    by_hand = ("withdrawal.sent", "balance.adjusted", "deposit.credited", "deposit.reversed")
    return [repeat(event) for event in lost_events if event["type"] in by_hand]


async def replay(api, events):
    outcome = await api.post(REPLAY, {"events": events})
    assert (outcome["failed"], set(outcome["unhandled"]) - {"api_key.created"}) == ([], set())


async def reconcile(api, feed, first_lost, chance):
    """The replay comes in two parts, and each step by hand before, between or after them."""
    middle = chance.randint(first_lost, len(feed))
    steps = steps_by_hand(chance.sample(feed[first_lost:], len(feed) - first_lost), api)
    first, second = sorted(chance.choice([0, len(steps), chance.randint(0, len(steps))]) for _ in range(2))
    steps.insert(second, replay(api, feed))
    steps.insert(first, replay(api, feed[:middle]))
    try:
        for step in steps:
            await step
    finally:
        for step in steps:
            step.close()
    if waiting := (await api.get("/v1/reconciliation"))["unreviewed_withdrawals"]:
        await api.post("/v1/reconciliation/unpaid", {"withdrawals": [each["id"] for each in waiting]})
    await unfreeze(api)
    await settle_races(api.house)


def as_from_version_1(event):
    return {name: event[name] for name in ("id", "type", "version", "time", "data")}


@pytest.mark.parametrize("seed", SEEDS)
async def test_restore_and_replay_give_back_the_lost_store(
    house, api, clock, settings, tmp_path, restored, monkeypatch, seed
):
    seed_the_cards(monkeypatch, seed)
    chance = random.Random(seed)
    history, moment_of_backup = History(house, api, clock, chance), chance.randrange(STEPS * 2 // 3)
    await history.begin()
    for step in range(STEPS):
        if step == moment_of_backup:
            await back_up(settings, tmp_path / "backup")
            first_lost = len(await api.events())
        await history.take_step()
    await history.end()
    lost, feed = await money_of(house, api), await api.events()
    carried = sum(len(event["entries"]) for event in feed)
    assert carried == await house.store.value("SELECT COUNT(*) FROM ledger")

    after = await restored(tmp_path / "backup")
    await reconcile(after, feed, first_lost, chance)
    assert await money_of(after.house, after) == lost

    # Events of 1.0.0 do not say which of a player's accounts a debit came from, so only the sum is sure.
    after = await restored(tmp_path / "backup")
    await reconcile(after, [as_from_version_1(event) for event in feed], first_lost, chance)
    assert with_sums(await money_of(after.house, after)) == with_sums(lost)


def with_sums(money):
    sums = {player: (available + only, held) for player, (available, held, only) in money["balances"].items()}
    return money | {"balances": sums}
