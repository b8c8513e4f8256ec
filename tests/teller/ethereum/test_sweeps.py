import pytest

from cutcard.client.amounts import read_amount as coins
from cutcard_teller.chain import CannotSendError, Purpose, Stage
from tests.support.anvil import GWEI
from tests.teller.ethereum.wallets import DEPTH

pytestmark = pytest.mark.external
SWEEP, TOP_UP = Purpose.SWEEP, Purpose.TOP_UP


def test_every_wei_is_hot_unswept_or_a_recorded_fee(anvil, wallet):
    first, second, third = wallet.addresses
    wallet.fill(ETH="1")
    anvil.pay(first, "2")
    anvil.pay(second, "20.000001", "USDT")
    anvil.pay(second, "30", "UNI")
    anvil.pay(third, "0.5")
    anvil.pay(third, "40", "USDT")
    chores = wallet.finish_chores()
    assert sorted(each for each in chores if each[0] is SWEEP) == [
        (SWEEP, currency) for currency in ("ETH", "ETH", "UNI", "USDT", "USDT")
    ]
    held = wallet.chain.holdings()
    assert held["ETH"].hot + held["ETH"].unswept + wallet.state.fees() == coins("3.5")
    assert (
        held["ETH"].unswept == sum(coins(anvil.balance(each)) for each in wallet.addresses) < coins("0.001")
    )
    assert (held["USDT"].hot, held["UNI"].hot) == (coins("60.000001"), coins("30"))
    assert held["USDT"].unswept == held["UNI"].unswept == 0


def test_an_address_with_ether_of_its_own_needs_no_top_up(anvil, wallet):
    anvil.pay(wallet.addresses[0], "0.5")
    anvil.pay(wallet.addresses[0], "40", "USDT")
    assert wallet.finish_chores() == [(SWEEP, "USDT"), (SWEEP, "ETH")]


def test_dust_and_unconfirmed_coins_are_left(anvil, wallet):
    wallet.fill(ETH="1")
    anvil.pay(wallet.addresses[0], "0.000001", "USDT")
    anvil.pay(wallet.addresses[1], "0.0009")
    anvil.pay(wallet.addresses[2], "1")
    wallet.mine(DEPTH - 1)
    assert wallet.do_chores() == []
    assert wallet.finish_chores() == [(SWEEP, "ETH")]
    assert wallet.chain.holdings()["USDT"].unswept == coins("0.000001")


def test_a_top_up_is_no_deposit_to_a_rebuilt_or_watching_teller_either(anvil, wallet, new_wallet):
    wallet.fill(ETH="1")
    anvil.pay(wallet.addresses[0], "50", "USDT")
    wallet.mine(DEPTH)
    [top_up] = wallet.do_chores()
    assert (top_up.order.purpose, wallet.scan().payments) == (TOP_UP, [])
    assert wallet.finish_chores() == [(SWEEP, "USDT")]
    for other in (wallet, new_wallet(), new_wallet(public_key=wallet.chain.public_key())):
        other.scan()
        assert other.payments() == [(wallet.addresses[0], "USDT", coins("50"))]
        assert other.chain.holdings() == wallet.chain.holdings()


def test_a_frozen_token_holds_up_nothing_else(anvil, wallet):
    address = wallet.addresses[0]
    anvil.pay(address, "50", "USDT")
    anvil.pay(address, "1")
    anvil.transact(anvil.tokens["USDT"], "setBlocked(address,bool)", address, True)
    wallet.mine(DEPTH)
    frozen, ether = wallet.chain.chores()
    with pytest.raises(CannotSendError, match="paused or frozen"):
        wallet.send(frozen)
    wallet.send(ether)
    wallet.mine()
    assert wallet.chain.holdings()["ETH"].hot > coins("0.99")


def test_a_sweep_whose_deposit_is_reorganised_away_ends(anvil, wallet):
    anvil.pay(wallet.addresses[0], "1")
    wallet.mine(DEPTH)
    [sweep] = wallet.do_chores()
    wallet.mine()
    anvil.reorganise(DEPTH + 1)
    wallet.scan()
    assert wallet.chain.progress(sweep).stage is Stage.FAILED
    anvil.pay(wallet.addresses[0], "0.5")
    assert wallet.do_chores() == []
    assert wallet.finish_chores() == [(SWEEP, "ETH")]


def test_stuck_sweeps_are_replaced_and_a_token_s_gets_more_gas_first(anvil, wallet):
    wallet.fill(ETH="1")
    anvil.pay(wallet.addresses[0], "50", "USDT")
    wallet.mine(DEPTH)
    wallet.do_chores()
    anvil.pay(wallet.addresses[1], "1")
    wallet.mine(DEPTH)
    token, ether = wallet.do_chores()
    anvil.rpc("anvil_setNextBlockBaseFeePerGas", 50 * GWEI)
    wallet.mine()
    wallet.replace(ether)
    with pytest.raises(CannotSendError, match="needs more ETH"):
        wallet.replace(token)
    assert [each.order.purpose for each in wallet.do_chores()] == [TOP_UP]
    wallet.mine()
    wallet.replace(token)
    wallet.finish_chores()
    held = wallet.chain.holdings()
    assert held["USDT"].hot == coins("50")
    assert held["ETH"].hot + held["ETH"].unswept + wallet.state.fees() == coins("2")


def test_ether_is_not_swept_while_the_fee_would_take_over_a_tenth(anvil, wallet):
    anvil.pay(wallet.addresses[0], "0.002")
    wallet.mine(DEPTH)
    for base_fee, sweeps in [(50 * GWEI, 0), (GWEI, 1)]:
        anvil.rpc("anvil_setNextBlockBaseFeePerGas", base_fee)
        wallet.mine()
        assert len(wallet.do_chores()) == sweeps
