from dataclasses import replace
from decimal import Decimal

import pytest

from cutcard.client.amounts import read_amount as coins
from cutcard_teller.chain import CannotSendError, Purpose, Stage, Transfer
from tests.teller.ethereum.wallets import CAPS, DEPTH, FINALITY, payout, stranger

pytestmark = pytest.mark.external


def refusal(action, *arguments):
    with pytest.raises(CannotSendError) as raised:
        action(*arguments)
    return raised.value.code


def as_claimed(transfer):
    return replace(transfer, versions=[])


def test_a_payout_passes_through_each_stage(anvil, wallet):
    wallet.fill(ETH="2")
    transfer = wallet.save(payout(to := stranger(), "1.000000000000000001"))
    [signed] = transfer.versions
    assert wallet.chain.progress(transfer).stage is Stage.UNSEEN
    for blocks, stage in [(0, Stage.PENDING), (DEPTH - 1, Stage.MINED), (1, Stage.PAID)]:
        wallet.chain.broadcast(signed)
        wallet.mine(blocks)
        progress = wallet.chain.progress(transfer)
        assert (progress.stage, progress.transaction_id) == (stage, signed.transaction_id)
    assert anvil.balance(to) == Decimal("1.000000000000000001")
    assert progress.fee == coins("2") - transfer.order.amount - wallet.chain.holdings()["ETH"].hot


def test_coins_that_open_transfers_will_take_are_not_promised_again(wallet):
    wallet.fill(USDT="10")
    assert refusal(wallet.save, payout(stranger(), "6", "USDT")) == "wallet-short"
    wallet.fill(ETH="1")
    for currency, amount in [("ETH", "0.6"), ("USDT", "6")]:
        wallet.send(payout(stranger(), amount, currency))
        assert refusal(wallet.save, payout(stranger(), amount, currency)) == "wallet-short"
    wallet.mine()
    assert wallet.save(payout(stranger(), "4", "USDT")).spends == f"{wallet.hot}:2"


def test_nothing_is_signed_that_would_fail_or_cost_too_much(anvil, wallet, new_wallet):
    safe = anvil.deploy("Safe")
    anvil.transact(safe, "setRefusing(bool)", True)
    anvil.transact(anvil.tokens["USDT"], "setBlocked(address,bool)", wallet.hot, True)
    wallet.fill(ETH="1", USDT="5", UNI="5")
    assert refusal(wallet.save, payout(safe, "0.1")) == "would-revert"
    assert refusal(wallet.save, payout(stranger(), "1", "USDT")) == "would-revert"
    assert refusal(wallet.save, payout(stranger(), "1.0000001", "USDT")) == "bad-amount"
    assert refusal(new_wallet(max_fee_gwei=0.5).save, payout(stranger(), "1", "UNI")) == "fee-too-high"


def test_a_contract_wallet_gets_the_gas_that_it_needs(anvil, wallet):
    safe = anvil.deploy("Safe")
    wallet.fill(ETH="1")
    transfer = wallet.send(payout(safe, "0.5"))
    wallet.mine(DEPTH)
    assert (wallet.chain.progress(transfer).stage, anvil.balance(safe)) == (Stage.PAID, Decimal("0.5"))


def test_a_token_that_returns_false_has_not_paid(anvil, wallet):
    wallet.fill(ETH="1", UNI="5")
    transfer = wallet.save(payout(stranger(), "1", "UNI"))
    anvil.transact(anvil.tokens["UNI"], "setPaused(bool)", True)
    anvil.mine()
    assert refusal(wallet.save, payout(stranger(), "1", "UNI")) == "would-revert"
    wallet.chain.broadcast(transfer.versions[0])
    anvil.mine()
    anvil.transact(anvil.tokens["UNI"], "setPaused(bool)", False)
    wallet.mine(FINALITY)
    progress = wallet.chain.progress(transfer)
    assert (progress.stage, progress.reason[:17]) == (Stage.FAILED, "The token refused")


def test_replacements_stop_at_the_highest_fee(new_wallet):
    wallet = new_wallet(max_fee_gwei=4)
    wallet.fill(ETH="1")
    transfer = wallet.send(payout(stranger(), "0.5"))
    with pytest.raises(CannotSendError, match="max_fee_gwei"):
        for _ in range(10):
            transfer = wallet.replace(transfer)
    wallet.mine(DEPTH)
    assert len(transfer.versions) > 1
    assert wallet.chain.progress(transfer).transaction_id == transfer.versions[-1].transaction_id


@pytest.mark.parametrize("currency", ["ETH", "USDT"])
def test_a_rebuilt_teller_finds_the_version_that_it_never_held(wallet, new_wallet, currency):
    wallet.fill(ETH="2", USDT="2")
    transfer = wallet.replace(wallet.send(payout(stranger(), "1", currency)))
    wallet.mine(11)
    rebuilt = new_wallet()
    rebuilt.scan()
    progress = rebuilt.chain.progress(as_claimed(transfer))
    assert (progress.stage, progress.transaction_id) == (Stage.PAID, transfer.versions[1].transaction_id)


def test_a_rebuilt_teller_outbids_the_version_that_the_node_holds(anvil, wallet, new_wallet):
    wallet.fill(ETH="2")
    claim = as_claimed(wallet.send(payout(to := stranger(), "0.5")))
    rebuilt = new_wallet()
    rebuilt.state.add_transfer(claim)
    [version] = rebuilt.replace(claim).versions
    rebuilt.mine(DEPTH)
    assert (
        rebuilt.chain.progress(claim).transaction_id == version.transaction_id != claim.first_transaction_id
    )
    assert anvil.balance(to) == Decimal("0.5")


def test_a_payout_whose_nonce_went_to_another_fails_only_once_that_is_final(anvil, wallet, new_wallet):
    wallet.fill(ETH="2")
    transfer = wallet.save(payout(to := stranger(), "0.5"))
    new_wallet().send(payout(to, "0.4"))
    wallet.mine(DEPTH)
    assert wallet.chain.progress(transfer).stage is Stage.MINED
    assert refusal(wallet.chain.broadcast, transfer.versions[0]) == "broadcast-refused"
    wallet.mine(FINALITY - DEPTH)
    assert wallet.chain.progress(transfer).stage is Stage.FAILED


def test_a_claim_is_not_believed(anvil, wallet):
    wallet.fill(ETH="2")
    order = payout(stranger(), "1")
    somebody_elses = anvil.pay(order.address, "1")
    wallet.mine(FINALITY)
    for spends in (f"{anvil.accounts[0]}:0", f"{wallet.addresses[0]}:0", f"{wallet.hot}:-1", wallet.hot, ""):
        assert wallet.chain.progress(Transfer("a", order, spends, somebody_elses, [])).stage is Stage.FOREIGN
    for named in (somebody_elses, "no id"):
        assert wallet.chain.progress(Transfer("a", order, f"{wallet.hot}:0", named, [])).stage is Stage.UNSEEN
    far = Transfer("a", order, f"{wallet.hot}:{10**15}", somebody_elses, [])
    wallet.state.add_transfer(far)
    assert refusal(wallet.chain.replace, far) == "nonce-too-far"
    assert list(wallet.chain.chores()) == []


def test_a_gap_in_the_nonces_is_filled(anvil, wallet):
    wallet.fill(ETH="2")
    dropped = wallet.save(payout(stranger(), "0.1"))
    transfer = wallet.send(payout(to := stranger(), "0.2"))
    wallet.state.write("DELETE FROM transfers WHERE id = ?", dropped.id)
    assert wallet.finish_chores() == [(Purpose.FILLER, "ETH")]
    assert (wallet.chain.progress(transfer).stage, anvil.balance(to)) == (Stage.PAID, Decimal("0.2"))


def test_a_stuck_transaction_that_only_the_node_knows_is_outbid_when_ours_is_overdue(
    anvil, wallet, new_wallet
):
    wallet.fill(ETH="2")
    wallet.send(payout(lost := stranger(), "0.1"))
    anvil.mine_crowded(3)
    rebuilt = new_wallet()
    rebuilt.scan()
    transfer = rebuilt.send(payout(to := stranger(), "0.2"))
    assert rebuilt.do_chores() == []
    rebuilt.replace(transfer)
    assert [each.order.purpose for each in rebuilt.do_chores()] == [Purpose.FILLER]
    rebuilt.mine()
    assert (anvil.balance(lost), anvil.balance(to)) == (0, Decimal("0.2"))


def test_a_transfer_of_a_currency_that_has_left_the_settings_waits(wallet, new_wallet):
    wallet.fill(ETH="1", USDT="2")
    transfer = wallet.send(payout(stranger(), "1", "USDT"))
    ether_only = new_wallet(currencies={"ETH": CAPS}).chain
    assert refusal(ether_only.progress, transfer) == "currency-not-served"
    assert refusal(ether_only.replace, transfer) == "currency-not-served"


def test_a_recipient_that_takes_more_than_the_most_gas_is_not_paid(anvil, wallet, new_wallet):
    fills_ten_slots = "0x" + "".join(f"600160{slot:02x}55" for slot in range(10))
    anvil.rpc("anvil_setCode", greedy := stranger(), fills_ten_slots)
    wallet.fill(ETH="1")
    assert refusal(new_wallet(max_gas=200_000).save, payout(greedy, "0.1")) == "gas-too-high"
    transfer = wallet.send(payout(greedy, "0.1"))
    wallet.mine(DEPTH)
    assert wallet.chain.progress(transfer).stage is Stage.PAID
