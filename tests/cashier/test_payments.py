"""Reports of payments, and the deposits and reversals that follow from them."""

import asyncio
import itertools

import pytest

from cutcard.base.clock import MINUTE_MS
from cutcard.events.live.hub import Hub
from cutcard_verify.protocol.encoding import format_time
from tests.cashier.paying import (
    PAYMENTS,
    address,
    depositor,
    money,
    refused_for,
    report,
    report_wallets,
    set_terms,
    spend,
    stock,
    transaction_id,
    try_report,
)
from tests.cashier.steps import withdraw
from tests.support.houses import audit_findings

KEY = f"{transaction_id(0)}:0"


@pytest.fixture
async def player(api):
    return await depositor(api)


async def states(player):
    return [payment["state"] for payment in reversed((await player.get("/v1/payments"))["payments"])]


async def test_a_player_watches_a_payment_confirm_and_is_credited_once(api, house, player):
    await report_wallets(api)
    hub = Hub()
    hub.follow(house.store)
    inbox = hub.open(player.id)
    for confirmations in (0, 0, 5):
        seen = await report(api, "seen", confirmations=confirmations)
    assert (await player.get("/v1/payments"))["payments"] == [seen]
    assert await money(player) == ("0", "0")
    for confirmations in (12, 12, 13):
        credited = await report(api, "confirmed", confirmations=confirmations)
    assert await money(player) == ("100", "0")
    (deposit,) = (await player.get("/v1/deposits"))["deposits"]
    assert (deposit["id"], deposit["reference"]) == (credited["deposit"], KEY)
    told = [event["data"] for event in inbox.take()[0] if event["type"] == "payment.changed"]
    assert [(data["state"], data["confirmations"], data["needed"]) for data in told] == [
        ("confirming", 0, 12),
        ("confirming", 5, 12),
        ("credited", 12, 12),
    ]
    assert (await (await api.new_player({})).get("/v1/payments"))["payments"] == []


async def test_a_payment_that_goes_before_its_depth_is_never_credited(api, player):
    await report(api, "seen")
    await report(api, "gone")
    assert await states(player) == ["gone"]
    assert await api.events("deposit.credited") == []


async def test_after_any_reports_a_payment_is_credited_just_where_the_last_says_confirmed(api, player):
    expected = 0
    for number, statuses in enumerate(itertools.product(("seen", "confirmed", "gone"), repeat=3)):
        for status in (*statuses, statuses[0]):
            last = await report(api, status, "1", number=number)
            assert (last["state"] == "credited") == (status == "confirmed")
        expected += last["status"] == "confirmed"
        assert await money(player) == (str(expected), "0")


async def test_reports_that_race_credit_once(api, player):
    spellings = (KEY, KEY.upper(), KEY[2:])
    await asyncio.gather(*(report(api, "confirmed", key=key) for key in spellings * 3))
    assert (await money(player), await states(player)) == (("100", "0"), ["credited"])


async def test_reports_that_race_with_the_naming_of_an_owner_are_all_credited(api, player):
    await stock(api, 1)
    reports = [report(api, "confirmed", "1", number=number, to=1) for number in range(8)]
    await asyncio.gather(*reports[:4], stock(api, 1, player=player.id), *reports[4:])
    assert await money(player) == ("8", "0")


async def test_each_output_of_one_transaction_is_credited(api, player):
    other = await depositor(api, 1)
    for index, to in enumerate((0, 0, 1)):
        await report(api, "confirmed", key=f"{transaction_id(0)}:{index}", to=to)
    assert (await money(player), await money(other)) == (("200", "0"), ("100", "0"))


@pytest.mark.parametrize(("spent", "left"), [("70", "30"), ("100", "0")])
async def test_a_payment_that_is_mined_again_first_repays_its_debt(api, player, spent, left):
    await report(api, "confirmed")
    await spend(api, player, spent)
    for status in ("gone", "seen"):
        assert (await report(api, status))["state"] == "reversed"
        assert await money(player) == ("0", spent)
        await report(api, "confirmed")
        assert await money(player) == (left, "0")
    deposits = (await player.get("/v1/deposits"))["deposits"]
    assert [(one["reference"], one.get("repaid")) for one in deposits] == [
        (f"{KEY} #3", spent),
        (f"{KEY} #2", spent),
        (KEY, None),
    ]


async def test_a_debt_that_was_collected_is_not_taken_again(api, player):
    await report(api, "confirmed")
    await spend(api, player, "70")
    await report(api, "gone")
    await api.deposit(player, "50")
    body = {"direction": "debit", "currency": "USDT", "amount": "50", "reason": "Debt.", "reference": "debt"}
    await api.post(f"/v1/players/{player.id}/adjustments", body | {"repays_debt": True})
    await report(api, "confirmed")
    assert await money(player) == ("80", "0")


async def test_a_reversal_cancels_withdrawals_that_are_not_yet_claimed(api, player):
    await report(api, "confirmed")
    await withdraw(player, "60")
    await report(api, "gone")
    assert (await player.get("/v1/withdrawals"))["withdrawals"][0]["state"] == "cancelled"
    assert await money(player) == ("0", "0")


async def test_no_report_undoes_the_operators_own_reversal(api, player):
    deposit = (await report(api, "confirmed"))["deposit"]
    await api.post(f"/v1/deposits/{deposit}/reverse", {"reason": "Stolen coins."})
    for status in ("confirmed", "gone", "confirmed"):
        assert (await report(api, status))["state"] == "reversed"
    assert await money(player) == ("0", "0")


async def test_a_payment_that_was_credited_by_hand_is_not_credited_again(api, player):
    by_hand = await api.deposit(player, "100", reference=KEY.upper())
    await report(api, "seen")
    assert await money(player) == ("100", "0")
    assert (await report(api, "confirmed"))["deposit"] == by_hand["id"]
    assert await money(player) == ("100", "0")
    await report(api, "gone")
    assert await money(player) == ("0", "0")
    await api.deposit(player, "99", reference=f"{transaction_id(1)}:0")
    assert refused_for(await try_report(api, "confirmed", number=1)) == (409, "key")


async def test_small_payments_wait_until_they_add_up(api, player):
    await set_terms(api, least_deposit="10")
    other = await depositor(api, 1)
    await report(api, "confirmed", "9", number=9, to=1)
    await report(api, "confirmed", "4", number=0)
    await report(api, "confirmed", "5", number=1)
    await report(api, "gone", "5", number=1)
    await report(api, "seen", "50", number=2)
    await report(api, "confirmed", "5.999999", number=3)
    assert await states(player) == ["too-small", "gone", "confirming", "too-small"]
    await report(api, "confirmed", "0.000001", number=4)
    assert await states(player) == ["credited", "gone", "confirming", "credited", "credited"]
    assert (await money(player), await states(other)) == (("10", "0"), ["too-small"])
    told = [event["data"] for event in await api.events("payment.changed")]
    assert [data["amount"] for data in told if data["state"] == "credited"] == ["4", "5.999999", "0.000001"]
    await report(api, "gone", "4", number=0)
    assert (await report(api, "confirmed", "4", number=0))["state"] == "credited"


async def test_lowering_the_least_deposit_credits_what_now_reaches_it(api, player):
    await set_terms(api, least_deposit="10")
    other = await depositor(api, 1)
    for number, to in enumerate((0, 0, 1)):
        await report(api, "confirmed", "3", number=number, to=to)
    await set_terms(api, least_deposit="6")
    assert (await money(player), await states(other)) == (("6", "0"), ["too-small"])
    assert [event["data"]["state"] for event in await api.events("payment.changed")][3:] == ["credited"] * 2


async def test_a_small_payment_that_was_credited_by_hand_makes_up_no_other(api, player):
    await set_terms(api, least_deposit="10")
    await report(api, "confirmed", "6")
    await api.deposit(player, "6", reference=KEY)
    await report(api, "confirmed", "5", number=1)
    assert (await money(player), await states(player)) == (("6", "0"), ["credited", "too-small"])


async def test_coins_that_arrive_are_credited_whatever_the_terms_and_the_account(api, player):
    await set_terms(api, deposits=False)
    await player.post("/v1/cool-off", {"days": 1})
    await report(api, "confirmed")
    assert await player.balance() == {"available": "0", "held": "0", "withdraw_only": "100"}


async def test_a_payment_waits_for_its_addresss_owner(api, player):
    await stock(api, 1)
    for number, status in enumerate(("confirmed", "seen", "confirmed")):
        await report(api, status, number=number, to=1)
    assert len((await api.get(PAYMENTS, state="no-owner", network="ethereum"))["payments"]) == 2
    await stock(api, 1, player=player.id)
    assert (await money(player), await states(player)) == (
        ("200", "0"),
        ["credited", "confirming", "credited"],
    )
    assert sum(event["data"]["player"] == player.id for event in await api.events("payment.changed")) == 3


async def test_a_report_that_arrives_late_undoes_nothing(api, clock, player):
    await report(api, "confirmed", observed=format_time(clock()))
    assert refused_for(await try_report(api, "seen", observed=format_time(clock() - 1))) == (409, "observed")
    assert await money(player) == ("100", "0")
    await report(api, "confirmed", observed="2099-01-01")
    clock.advance(10 * MINUTE_MS)
    assert (await report(api, "gone", observed=format_time(clock())))["state"] == "reversed"


async def test_a_bad_report_is_refused_by_name_and_changes_nothing(api, player):
    await stock(api, 1)
    first = await report(api, "seen")
    for members, refused in (
        ({"amount": "101"}, (409, "key")),
        ({"currency": "ETH"}, (409, "key")),
        ({"to": 1}, (409, "key")),
        ({"to": 2, "number": 1}, (409, "address")),
        ({"address": address(0)[:-1]}, (422, "address")),
        ({"amount": "0"}, (422, "amount")),
        ({"amount": "0.0000001"}, (422, "amount")),
        ({"currency": "BTC"}, (422, "network")),
        ({"key": f"{KEY} #2"}, (422, "key")),
        ({"key": f"{KEY}\n"}, (422, "key")),
        ({"confirmations": -1}, (422, "confirmations")),
        ({"confirmations": 2**63}, (422, "confirmations")),
    ):
        assert refused_for(await try_report(api, "confirmed", **members)) == refused, members
    assert (await try_report(player, "confirmed")).status_code == 403
    assert (await api.get(PAYMENTS))["payments"] == [first]


@pytest.mark.damages_the_store
@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        ("UPDATE payments SET status = 'gone'", "still credits it"),
        ("UPDATE payments SET amount = '99'", "another owner, currency or amount"),
        ("UPDATE payments SET key = 'other'", "does not have its reference"),
        ("UPDATE deposits SET state = 'credited'", "credited twice"),
        ("UPDATE deposits SET repaid = '1'", "the ledger moves"),
        ("UPDATE deposit_addresses SET state = 'spare'", "at odds with its owner"),
    ],
)
async def test_the_audit_finds_a_payment_at_odds_with_its_deposits(api, house, player, damage, finding):
    for status in ("confirmed", "gone", "confirmed"):
        await report(api, status)
    async with house.transaction(exclusive=True) as transaction:
        transaction.write(damage)
    assert any(finding in found for found in await audit_findings(house))
