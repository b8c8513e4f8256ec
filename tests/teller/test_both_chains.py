"""Deposits and payouts through a real house, on each real node.

Where each chain's own test_cases.py has a case, only what the core adds to it is tested here, on one chain.
"""

from contextlib import closing
from decimal import Decimal

import pytest

from cutcard_teller.chain import Order, Purpose
from cutcard_teller.outcomes import reconcile_commands
from cutcard_teller.state import DAY_MS
from tests.support.rpc_relay import RpcRelay
from tests.teller.chains import DEPTH, codes, coins

pytestmark = pytest.mark.external


def states(casino, player):
    return [(each["state"], each["confirmations"]) for each in casino.payments(player)]


def test_a_deposit_follows_its_block_through_reorganisations_and_is_credited_once(ethereum, casino, start):
    teller, player, node = start(ethereum), casino.new_player(), ethereum.node
    raw = node.raw(node.pay(casino.address(player, "ETH"), "1.5"))
    teller.run_pass()
    assert states(casino, player) == [("confirming", 0)]
    node.mine()
    teller.run_pass()
    assert states(casino, player) == [("confirming", 1)]

    node.reorganise(1)
    teller.run_pass()
    assert (casino.payments(player)[0]["confirmations"], casino.balance(player, "ETH")) == (0, "0")
    node.broadcast(raw)
    ethereum.confirm(teller)
    assert (casino.balance(player, "ETH"), teller.alerts) == ("1.5", [])

    node.reorganise(DEPTH)
    teller.run_pass()
    assert (states(casino, player), casino.balance(player, "ETH")) == ([("reversed", 0)], "0")
    assert "deposit-reversed" in codes(teller)
    [report] = casino.get("/v1/cashier/wallets")["wallets"]
    assert "deposit-reversed" in [alert["code"] for alert in report["alerts"]]

    node.broadcast(raw)
    ethereum.confirm(teller)
    ethereum.confirm(teller)
    assert (states(casino, player), casino.balance(player, "ETH")) == ([("credited", DEPTH)], "1.5")


def test_a_replaced_deposit_goes_even_if_the_state_is_lost_meanwhile(chain, casino, start):
    teller, player = start(chain), casino.new_player()
    for folder in ("teller", "rebuilt"):
        replace = chain.pay_and_replace(casino.address(player, chain.coin), "1")
        teller.run_pass()
        assert states(casino, player)[0] == ("confirming", 0)
        teller.close()
        replace()
        chain.confirm()
        teller = start(chain, folder)
        assert states(casino, player)[0] == ("gone", 0)
    assert casino.balance(player, chain.coin) == "0"


def test_a_signed_withdrawal_is_paid_less_its_fee_though_the_broadcast_gets_no_reply(ethereum, casino, start):
    casino.post("/v1/cashier/terms", {"currency": "ETH", "fee": "0.01"})
    player, address = casino.new_player({"ETH": "5"}, signs=True), ethereum.new_address()
    with closing(RpcRelay(ethereum.node.url)) as relay:
        teller = start(ethereum, rpc_url=relay.url)
        ethereum.fill(teller)
        withdrawal = casino.withdraw(player, "2", "ETH", address, fee="0.01")
        relay.unanswered = {"eth_sendRawTransaction"}
        teller.run_pass()
        assert "node-unreachable" in codes(teller)
        ethereum.node.mine(DEPTH - 1)
        teller.run_pass()
        assert casino.withdrawal(withdrawal)["state"] == "claimed"
        ethereum.node.mine()
        teller.run_pass()
    sent = casino.withdrawal(withdrawal)
    assert (sent["state"], ethereum.received(address), teller.alerts) == ("sent", Decimal("1.99"), [])
    assert ethereum.node.raw(sent["transaction_id"])


class Killed(BaseException):
    pass


def kill_at(teller, owner, method, when):
    """Nothing in the teller catches `Killed`, and an open transaction is lost, as in a real kill."""
    target = getattr(teller, owner)
    real = getattr(target, method)

    def dying(*arguments, **named):
        if when == "after":
            real(*arguments, **named)
        raise Killed

    setattr(target, method, dying)


def run_until_killed(teller):
    with pytest.raises(Killed):
        teller.run_pass()
    teller.close()


# Whether the payout has reached its depth, and the call at which the teller dies.
SEEN_FROM_OUTSIDE = [
    (False, "house", "take_step", "before"),
    (False, "house", "take_step", "after"),
    (False, "chain", "broadcast", "after"),
    (True, "house", "take_step", "before"),
    (True, "house", "take_step", "after"),
]
# Each of these differs from one above only in the state, so a rebuilt teller cannot tell them apart.
SEEN_IN_THE_STATE = [
    (False, "chain", "sign", "after"),
    (False, "state", "add_version", "after"),
    (False, "chain", "broadcast", "before"),
    (True, "state", "end_transfer", "before"),
]


@pytest.mark.parametrize("loses_state", [False, True], ids=["restarted", "rebuilt"])
def test_a_kill_at_each_step_of_a_payout_pays_it_once(chain, casino, start, loses_state):
    teller, player, paid = start(chain), casino.new_player({chain.coin: "9"}), {}
    chain.fill(teller)
    points = SEEN_FROM_OUTSIDE if loses_state else SEEN_IN_THE_STATE + SEEN_FROM_OUTSIDE
    for number, (has_depth, *point) in enumerate(points):
        address = chain.new_address()
        paid[casino.withdraw(player, "1", chain.coin, address)] = address
        if has_depth:
            teller.run_pass()
            chain.confirm()
        kill_at(teller, *point)
        run_until_killed(teller)
        teller = start(chain, f"teller-{number}" if loses_state else "teller")
        chain.confirm(teller)
        assert teller.alerts == [], point
    chain.confirm(teller)
    outcomes = [(casino.withdrawal(name)["state"], chain.received(address)) for name, address in paid.items()]
    assert outcomes == [("sent", 1)] * len(paid)
    assert 0 < 20 - len(paid) - coins(teller.chain.holdings()[chain.coin].hot) < Decimal("0.1")


def test_of_two_tellers_that_have_signed_one_withdrawal_only_one_pays(chain, casino, start):
    first, player, address = start(chain), casino.new_player({chain.coin: "5"}), chain.new_address()
    chain.fill(first)
    second = start(chain, "second")
    withdrawal = casino.withdraw(player, "1", chain.coin, address)
    kill_at(first, "house", "take_step", "before")
    run_until_killed(first)
    chain.mine_without_payouts(1)  # On Ethereum the fee moves, so the second signs other bytes.
    second.run_pass()
    first = start(chain)
    for _ in range(2):
        chain.confirm(first, second)
    assert (casino.withdrawal(withdrawal)["state"], chain.received(address)) == ("sent", 1)
    assert [(each.alerts, each.state.open_transfers()) for each in (first, second)] == [([], [])] * 2


def test_a_payout_that_is_reorganised_away_after_it_was_sent_goes_out_again(chain, casino, start):
    teller, player, address = start(chain), casino.new_player({chain.coin: "5"}), chain.new_address()
    chain.fill(teller)
    withdrawal = casino.withdraw(player, "1", chain.coin, address)
    teller.run_pass()
    chain.confirm(teller)
    chain.node.reorganise(DEPTH)
    teller.run_pass()
    assert (chain.received(address), codes(teller)) == (0, {"payout-reorganised"})
    chain.confirm(teller)
    assert (chain.received(address), teller.state.open_transfers()) == (1, [])
    assert casino.withdrawal(withdrawal)["state"] == "sent"


def test_a_sent_payout_that_is_lost_for_good_is_told_to_a_person(ethereum, casino, start, teller_clock):
    teller, player, address = start(ethereum), casino.new_player({"ETH": "1"}), ethereum.new_address()
    ethereum.fill(teller)
    withdrawal = casino.withdraw(player, "1", "ETH", address)
    teller.run_pass()
    ethereum.confirm(teller)
    ethereum.node.reorganise(DEPTH)
    ethereum.node.broadcast(f"0x{teller.chain.sign(Order(Purpose.COLD, 'ETH', 1, address)).raw.hex()}")
    ethereum.node.mine(8)
    teller.run_pass()
    assert (casino.withdrawal(withdrawal)["state"], "payout-undone" in codes(teller)) == ("sent", True)
    teller_clock.ahead = DAY_MS
    teller.run_pass()
    assert teller.alerts == []


def test_a_restored_house_gets_back_its_deposits_and_no_payout_is_paid_again(chain, casino, start):
    teller, player = start(chain), casino.new_player({chain.coin: "5"}, signs=True)
    chain.fill(teller)
    address = chain.new_address()
    in_backup = casino.withdraw(player, "1", chain.coin, address)
    backup = casino.back_up()
    casino.withdraw(player, "2", chain.coin, address, reference="lost")
    deposit_address = casino.address(player, chain.coin)
    chain.node.pay(deposit_address, "0.5")
    teller.run_pass()
    chain.confirm(teller)
    assert (chain.received(address), casino.balance(player, chain.coin)) == (3, "2.5")

    casino.restore(backup)
    teller.run_pass()
    assert (casino.balance(player, chain.coin), codes(teller)) == ("4.5", {"payout-unrecorded"})
    commands = list(reconcile_commands(teller.state, teller.house))
    assert len(commands) == 2
    # The operator records only the first, and the player asks for the second again.
    casino.run(*commands[0].split()[1:])
    casino.unfreeze()
    assert casino.address(player, chain.coin) == deposit_address
    again = casino.withdraw(player, "2", chain.coin, address, reference="lost")
    new = casino.withdraw(player, "0.25", chain.coin, address)
    teller.run_pass()
    chain.confirm(teller)
    assert codes(teller) == {"payout-unrecorded", "already-paid", "player-unreconciled"}
    assert chain.received(address) == 3

    casino.run(*commands[1].split()[1:])
    teller.run_pass()
    chain.confirm(teller)
    assert [casino.withdrawal(each)["state"] for each in (in_backup, again, new)] == ["sent"] * 3
    assert (chain.received(address), casino.balance(player, chain.coin)) == (Decimal("3.25"), "2.25")
    assert teller.alerts == []


def test_a_short_wallet_holds_up_one_payout_and_an_excess_goes_to_the_cold_address(chain, casino, start):
    cold, address = chain.new_address(), chain.new_address()
    teller = start(chain, caps={"hot_ceiling": "8"}, cold_address=cold)
    chain.fill(teller, "2")
    player = casino.new_player({chain.coin: "9"})
    large, small = (casino.withdraw(player, amount, chain.coin, address) for amount in ("5", "1"))
    teller.run_pass()
    chain.confirm(teller)
    assert [casino.withdrawal(each)["state"] for each in (large, small)] == ["approved", "sent"]
    assert codes(teller) == {"wallet-short"}

    chain.fill(teller, "20")
    for _ in range(3):
        chain.confirm(teller)
    hot = coins(teller.chain.holdings()[chain.coin].hot)
    assert (chain.received(address), teller.alerts) == (6, [])
    assert abs(hot - 8) < Decimal("0.1")
    assert hot + chain.received(cold) + coins(teller.state.fees()) == 16


@pytest.mark.parametrize("blocks", [0, 1], ids=["waiting", "mined"])
def test_a_payout_under_way_is_taken_off_the_excess_once(chain, casino, start, blocks):
    teller, cold = start(chain), chain.new_address()
    chain.fill(teller, "40")
    casino.withdraw(casino.new_player({chain.coin: "5"}), "5", chain.coin, chain.new_address())
    teller.run_pass()
    chain.node.mine(blocks)
    teller = start(chain, caps={"hot_ceiling": "25"}, cold_address=cold)
    [_, to_cold] = teller.state.open_transfers()
    assert Decimal("9.99") < coins(to_cold.order.amount) <= 10
    chain.confirm()


def test_a_teller_with_only_public_keys_credits_and_never_pays(chain, casino, new_teller):
    public_key = new_teller(chain.network, chain.table()).chain.public_key()
    watcher = new_teller(chain.network, chain.table(public_key=public_key), "watcher", watch_only=True)
    watcher.run_pass()
    player = casino.new_player()
    chain.node.pay(casino.address(player, chain.coin), "3")
    chain.confirm(watcher)
    withdrawal = casino.withdraw(player, "1", chain.coin, chain.new_address())
    chain.confirm(watcher)
    assert (casino.balance(player, chain.coin), casino.withdrawal(withdrawal)["state"]) == ("2", "approved")
    held = watcher.chain.holdings()[chain.coin]
    assert (coins(held.hot + held.unswept), watcher.alerts) == (3, [])


def test_work_waits_while_the_node_or_the_house_is_away(chain, casino, start):
    teller, player, address = start(chain), casino.new_player({chain.coin: "5"}), chain.new_address()
    chain.fill(teller)
    chain.node.pay(casino.address(player, chain.coin), "1")
    chain.confirm()
    withdrawal = casino.withdraw(player, "2", chain.coin, address)
    chain.node.kill()
    teller.run_pass()
    chain.node.start()
    [report] = casino.get("/v1/cashier/wallets")["wallets"]
    assert (report["ready"], [alert["code"] for alert in report["alerts"]]) == (False, ["node-unreachable"])
    assert (casino.withdrawal(withdrawal)["state"], casino.payments(player)) == ("approved", [])

    teller.run_pass()
    casino.node.kill()
    chain.confirm(teller)
    assert codes(teller) == {"house-unreachable"}
    casino.node.start()
    teller.run_pass()
    assert (casino.withdrawal(withdrawal)["state"], chain.received(address)) == ("sent", 2)
    assert (casino.balance(player, chain.coin), teller.alerts) == ("4", [])
