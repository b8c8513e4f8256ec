"""What has cost other payment software money, with a real house, teller and node."""

from decimal import Decimal

import pytest

from tests.support.anvil import GWEI, Anvil, units
from tests.teller.ethereum.wallets import DEPTH, FINALITY, stranger, table

pytestmark = pytest.mark.external
BOTH = ("ETH", "USDT")
HIGH_FEE = {"maxFeePerGas": 99 * GWEI, "maxPriorityFeePerGas": 9 * GWEI}


class Scene:
    """A teller with a filled hot wallet, and a player with a deposit address."""

    def __init__(self, anvil, casino, teller):
        self.anvil, self.casino, self.teller = anvil, casino, teller
        self.hot = teller.chain.hot_address()
        anvil.pay(self.hot, "10")
        anvil.pay(self.hot, "100", "USDT")
        self.mine()
        self.player, self.address = self.new_depositor()

    def new_depositor(self):
        player = self.casino.new_player()
        return player, self.casino.address(player, "ETH")

    def mine(self, blocks=1):
        self.anvil.mine(blocks)
        self.teller.run_pass()
        assert "teller-error" not in self.alerts()

    def alerts(self):
        return {alert.code for alert in self.teller.alerts}

    def balances(self, player=None):
        return [self.casino.balance(player or self.player, currency) for currency in BOTH]

    def payment_states(self):
        return [payment["state"] for payment in self.casino.payments(self.player)]

    def withdraw(self, amount, currency, address):
        """By a new player who has just that much."""
        player = self.casino.new_player({currency: amount})
        return self.casino.withdraw(player, amount, currency, address)

    def states(self, withdrawals):
        return [self.casino.withdrawal(each)["state"] for each in withdrawals]

    def nonce(self, address, block="latest"):
        return int(self.anvil.rpc("eth_getTransactionCount", address, block), 16)


@pytest.fixture
def scene(anvil, casino, relay, new_teller):
    return Scene(anvil, casino, new_teller("ethereum", table(anvil, rpc_url=relay.url)))


def test_a_deposit_that_is_replaced_by_a_payment_to_somebody_else_goes(anvil, scene):
    first = scene.nonce(anvil.accounts[0])
    for nonce, currency in enumerate(BOTH, first):
        anvil.pay(scene.address, "2", currency, nonce=nonce)
    scene.teller.run_pass()
    assert scene.payment_states() == ["confirming"] * 2
    for nonce, currency in enumerate(BOTH, first):
        anvil.pay(stranger(), "2", currency, nonce=nonce, **HIGH_FEE)
    for blocks in (0, DEPTH):
        scene.mine(blocks)
        assert (scene.payment_states(), scene.balances()) == (["gone"] * 2, ["0", "0"])


@pytest.mark.parametrize(
    ("blocks", "credit", "state", "alerts"),
    [(DEPTH - 1, "0", "gone", set()), (DEPTH, "2", "reversed", {"deposit-reversed"})],
    ids=["before the depth", "after the depth"],
)
def test_a_deposit_that_is_reorganised_away_and_mined_again_is_credited_once(
    anvil, scene, blocks, credit, state, alerts
):
    def place_of_log():
        [log] = anvil.rpc("eth_getTransactionReceipt", sent[1])["logs"]
        return log["blockNumber"], log["logIndex"]

    sent = [anvil.pay(scene.address, "2", currency) for currency in BOTH]
    scene.mine(blocks)
    assert scene.balances() == [credit] * 2
    signed, (block, index) = [anvil.raw(each) for each in sent], place_of_log()

    anvil.reorganise(blocks)
    scene.mine(DEPTH)
    assert (scene.payment_states(), scene.balances(), scene.alerts()) == ([state] * 2, ["0", "0"], alerts)

    ahead = {"sender": anvil.accounts[1], **HIGH_FEE}
    anvil.transact(anvil.tokens["USDT"], "mint(address,uint256)", stranger(), 1, **ahead)
    for raw in signed:
        anvil.broadcast(raw)
    for _ in range(2):
        scene.mine(DEPTH)
        assert (scene.payment_states(), scene.balances()) == (["credited"] * 2, ["2", "2"])
    new_block, new_index = place_of_log()
    assert new_block != block
    assert new_index != index


def test_a_contract_that_pays_two_players_and_one_of_them_twice_has_each_payment_credited(anvil, scene):
    other, other_address = scene.new_depositor()
    for currency in BOTH:
        anvil.pay_from_exchange([(scene.address, "2"), (other_address, "3"), (scene.address, "2")], currency)
    scene.mine(DEPTH)
    assert scene.payment_states() == ["credited"] * 4
    assert (scene.balances(), scene.balances(other)) == (["4", "4"], ["3", "3"])


def test_a_revert_a_false_token_and_a_transfer_of_zero_are_nothing(anvil, scene):
    address, false_token = scene.address, anvil.deploy_token("USDT")
    reverting = [
        anvil.transact(anvil.exchange, "payThenRevert(address[],uint256[])", [address], [5], value=5),
        anvil.pay(address, "2", "USDT", sender=anvil.accounts[5]),
    ]
    succeeding = [
        anvil.transact(false_token, "transfer(address,uint256)", address, units("2", "USDT")),
        *(anvil.pay(address, "0", currency) for currency in BOTH),
    ]
    for blocks in (0, DEPTH):
        scene.mine(blocks)
        assert (scene.payment_states(), scene.balances(), scene.alerts()) == ([], ["0", "0"], set())
    statuses = [anvil.rpc("eth_getTransactionReceipt", each)["status"] for each in reverting + succeeding]
    assert statuses == ["0x0"] * 2 + ["0x1"] * 3


def test_usdt_goes_in_and_out_exactly_and_its_gas_top_up_is_no_deposit(anvil, casino, scene):
    anvil.pay(scene.address, "123.456789", "USDT")
    for _ in range(3):  # For the deposit, the top-up and the sweep.
        scene.mine(DEPTH)
    assert anvil.balance(scene.address) > 0
    assert anvil.balance(scene.hot, "USDT") == Decimal("223.456789")
    assert (scene.payment_states(), scene.balances()) == (["credited"], ["0", "123.456789"])

    withdrawal = casino.withdraw(scene.player, "123.456788", "USDT", to := stranger())
    for blocks in (0, DEPTH):
        scene.mine(blocks)
    assert (scene.states([withdrawal]), scene.alerts()) == (["sent"], set())
    assert (anvil.balance(to, "USDT"), scene.balances()) == (Decimal("123.456788"), ["0", "0.000001"])


def test_a_withdrawal_to_another_player_s_address_is_paid_once_and_credited_once(anvil, scene):
    withdrawals = [scene.withdraw("2", currency, scene.address) for currency in BOTH]
    for blocks in (0, DEPTH, DEPTH, DEPTH):
        scene.mine(blocks)
    assert (scene.states(withdrawals), scene.nonce(scene.hot)) == (["sent"] * 2, 2)
    assert (scene.payment_states(), scene.balances()) == (["credited"] * 2, ["2", "2"])
    held = scene.teller.chain.holdings()["ETH"]
    assert (held.hot + held.unswept + scene.teller.state.fees(), scene.alerts()) == (units("10"), set())


def test_a_broadcast_that_times_out_but_went_through_is_paid_once(anvil, relay, new_teller, casino):
    teller = new_teller("ethereum", table(anvil, rpc_url=relay.url, rpc_timeout_seconds=2))
    scene = Scene(anvil, casino, teller)
    withdrawal = scene.withdraw("2", "ETH", to := stranger())
    relay.stalled.add("eth_sendRawTransaction")
    teller.run_pass()
    assert (scene.states([withdrawal]), scene.alerts()) == (["claimed"], {"node-unreachable"})
    assert scene.nonce(scene.hot, "pending") == 1
    for blocks in (0, FINALITY, DEPTH):
        scene.mine(blocks)
    assert (scene.states([withdrawal]), scene.alerts()) == (["sent"], set())
    assert (anvil.balance(to), relay.calls["eth_sendRawTransaction"]) == (2, 1)


def test_a_payout_that_sticks_at_a_low_fee_is_replaced_and_later_ones_go_on(anvil, casino, scene):
    stuck = scene.withdraw("2", "ETH", to := stranger())
    scene.teller.run_pass()
    for _ in range(2):
        anvil.mine_crowded(3)
        scene.teller.run_pass()
    assert scene.alerts() == {"transfer-stuck"}
    [transfer] = scene.teller.state.open_transfers()
    later = scene.withdraw("3", "USDT", to)
    for blocks in (0, DEPTH):
        scene.mine(blocks)
    assert (scene.states([stuck, later]), scene.alerts()) == (["sent"] * 2, set())
    assert [anvil.balance(to, currency) for currency in BOTH] == [2, 3]
    ids = [version.transaction_id for version in transfer.versions]
    assert [bool(anvil.rpc("eth_getTransactionReceipt", each)) for each in ids] == [False, False, True]
    assert casino.withdrawal(stuck)["transaction_id"] == ids[-1]


def test_a_payout_that_the_node_drops_leaves_no_lasting_gap_in_the_nonces(anvil, scene):
    to = stranger()
    withdrawals = [scene.withdraw(amount, "ETH", to) for amount in "124"]
    scene.teller.run_pass()
    anvil.rpc("anvil_dropTransaction", scene.teller.state.open_transfers()[0].first_transaction_id)
    anvil.mine(DEPTH)
    assert anvil.balance(to) == 0
    for blocks in (0, DEPTH):
        scene.mine(blocks)
    assert (scene.states(withdrawals), anvil.balance(to), scene.nonce(scene.hot)) == (["sent"] * 3, 7, 3)


def test_a_payout_that_reverts_fails_once_that_is_final_and_the_money_goes_back(anvil, casino, scene):
    safe, player = anvil.deploy("Safe"), casino.new_player({"ETH": "2", "USDT": "2"})
    withdrawals = [casino.withdraw(player, "2", currency, safe) for currency in BOTH]
    scene.teller.run_pass()
    anvil.transact(safe, "setRefusing(bool)", True, **HIGH_FEE)
    anvil.transact(anvil.tokens["USDT"], "setBlocked(address,bool)", scene.hot, True, **HIGH_FEE)
    scene.mine(FINALITY - 1)
    assert (scene.states(withdrawals), scene.balances(player)) == (["claimed"] * 2, ["0", "0"])
    scene.mine()
    assert (scene.states(withdrawals), scene.balances(player)) == (["failed"] * 2, ["2", "2"])
    assert [anvil.balance(safe, currency) for currency in BOTH] == [0, 0]
    assert scene.alerts() == {"payout-failed"}


def test_a_node_that_is_behind_stops_credits_and_payouts_until_it_has_caught_up(anvil, scene):
    anvil.pay(scene.address, "2")
    scene.mine(DEPTH - 1)
    withdrawal = scene.withdraw("1", "ETH", stranger())
    anvil.rpc("anvil_rollback", 1)
    scene.teller.run_pass()
    assert_stopped(scene, withdrawal, "node-behind")
    assert scene.payment_states() == ["confirming"]
    for blocks in (2, DEPTH):
        scene.mine(blocks)
    assert (scene.states([withdrawal]), scene.balances(), scene.alerts()) == (["sent"], ["2", "0"], set())


def test_a_node_that_is_pruned_past_the_cursor_stops_credits_and_payouts(
    casino, new_teller, tmp_path, request
):
    pruned = Anvil(tmp_path / "pruned", "--prune-history", "8", "--transaction-block-keeper", "8")
    request.addfinalizer(pruned.remove)
    scene = Scene(pruned, casino, new_teller("ethereum", table(pruned)))
    withdrawal = scene.withdraw("1", "ETH", stranger())
    for _ in range(12):
        pruned.pay(scene.address, "2")
        pruned.mine()
    scene.teller.run_pass()
    assert_stopped(scene, withdrawal, "node-pruned")
    assert scene.teller.state.payments(0) == []


def test_a_node_on_another_chain_stops_credits_and_payouts(anvil, scene, request):
    withdrawal = scene.withdraw("1", "ETH", stranger())
    anvil.pay(scene.address, "2")
    anvil.mine(DEPTH)
    request.addfinalizer(lambda: anvil.rpc("anvil_setChainId", anvil.chain_id))
    anvil.rpc("anvil_setChainId", anvil.chain_id + 1)
    scene.teller.run_pass()
    assert_stopped(scene, withdrawal, "wrong-chain")


def assert_stopped(scene, withdrawal, reason):
    assert (scene.balances(), scene.states([withdrawal])) == (["0", "0"], ["approved"])
    assert scene.nonce(scene.hot, "pending") == 0
    [report] = scene.casino.get("/v1/cashier/wallets")["wallets"]
    assert (report["ready"], [alert["code"] for alert in report["alerts"]]) == (False, [reason])


def test_a_house_restored_from_before_a_payout_does_not_have_it_paid_again(anvil, casino, scene):
    to, forgetful = stranger(), casino.new_player({"USDT": "3"})
    approved = scene.withdraw("2", "ETH", to)
    backup = casino.back_up()
    lost = casino.withdraw(forgetful, "3", "USDT", to)
    for blocks in (0, DEPTH):
        scene.mine(blocks)
    assert scene.states([approved, lost]) == ["sent"] * 2

    casino.restore(backup)
    scene.mine()
    assert scene.alerts() == {"payout-unrecorded"}
    # The operator overlooks the alert, and the player asks for the forgotten withdrawal again.
    casino.run("reconcile", "unpaid", approved)
    casino.unfreeze()
    again = casino.withdraw(forgetful, "3", "USDT", to)
    for blocks in (0, DEPTH, DEPTH):
        scene.mine(blocks)
    assert scene.states([approved, again]) == ["sent", "approved"]
    assert [anvil.balance(to, currency) for currency in BOTH] == [2, 3]
    assert scene.nonce(scene.hot, "pending") == 2
