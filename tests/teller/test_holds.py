"""One withdrawal that cannot be paid stops no other. The rules are the core's, so one chain will do."""

import pytest

from cutcard.client import sign_up
from cutcard.client.phrase import new_phrase
from cutcard_teller.chain import CannotSendError, Transfer
from cutcard_teller.claims import order_of, payer_of, save_payout
from cutcard_teller.screening import allow
from cutcard_teller.state import HOUR_MS, Step
from cutcard_teller.transfers import Transfers
from tests.teller.chains import DEPTH, codes

pytestmark = pytest.mark.external


def states(casino, *withdrawals):
    return [casino.withdrawal(each)["state"] for each in withdrawals]


def save_signed(teller, withdrawal):
    """Takes a payout as far as its claim."""
    order = order_of(withdrawal)
    signed = teller.chain.sign(order)
    transfer = Transfer(withdrawal["id"], order, signed.spends, signed.transaction_id, [signed])
    save_payout(teller.state, transfer, withdrawal, Step.SIGNED, teller.state.clock())
    return transfer


def test_the_caps_outlast_a_rebuild_and_a_person_can_overrule_them(ethereum, casino, start):
    caps = {"max_payout": "2", "max_daily": "3"}
    teller, address = start(ethereum, caps=caps), ethereum.new_address()
    ethereum.fill(teller)
    player = casino.new_player({"ETH": "9"}, signs=True)
    asked = [casino.withdraw(player, amount, "ETH", address) for amount in ("2.5", "2", "1.5", "1")]
    teller.run_pass()
    ethereum.confirm(teller)
    teller = start(ethereum, "rebuilt", caps=caps)
    assert states(casino, *asked) == ["approved", "sent", "approved", "sent"]
    assert [alert.code for alert in teller.alerts] == ["over-cap"] * 2
    allow(teller.state, asked[0])
    teller.run_pass()
    ethereum.confirm(teller)
    assert states(casino, *asked) == ["sent", "sent", "approved", "sent"]
    assert ethereum.received(address) == 5.5


def test_a_change_of_keys_is_an_alert_until_it_is_stopped(ethereum, casino, start, tmp_path):
    player = casino.new_player(signs=True)
    teller, invitations = start(ethereum), f"/v1/players/{player.id}/invitations"
    invitation = casino.post(invitations, {"replaces_keys": True})["invitation"]
    sign_up(casino.url, new_phrase(), invitation=invitation, journal=tmp_path / "journal")
    teller.run_pass()
    rebuilt = start(ethereum, "rebuilt")
    assert codes(teller) == codes(rebuilt) == {"key-changing"}
    casino.post(f"{invitations}/cancel")
    teller.run_pass()
    assert teller.alerts == []


def test_a_suspended_player_s_bytes_are_never_broadcast(ethereum, casino, start):
    teller, address = start(ethereum), ethereum.new_address()
    ethereum.fill(teller)
    ann, bob = (casino.new_player({"ETH": "2"}) for _ in range(2))
    asked = [casino.withdraw(ann, "2", "ETH", address), casino.withdraw(bob, "1", "ETH", address)]
    casino.run("players", "suspend", ann.id, "--reason", "Under review")
    teller.run_pass()
    ethereum.confirm(teller)
    assert (states(casino, *asked), ethereum.received(address)) == (["approved", "sent"], 1)
    assert codes(teller) == {"claim-refused"}


def test_claims_of_a_person_or_of_other_keys_are_left_alone(ethereum, casino, start):
    teller, address = start(ethereum), ethereum.new_address()
    ethereum.fill(teller)
    player = casino.new_player({"ETH": "2"})
    for payer in ("desk", f"teller:0x{'a' * 64}:{ethereum.new_address()}:0"):
        casino.post(f"/v1/withdrawals/{casino.withdraw(player, '1', 'ETH', address)}/claim", {"payer": payer})
    teller.run_pass()
    ethereum.confirm(teller)
    assert (ethereum.received(address), [alert.code for alert in teller.alerts]) == (0, ["foreign-claim"])


@pytest.mark.parametrize("folder", ["teller", "rebuilt"])
def test_a_transfer_that_the_chain_cannot_judge_stops_no_other(ethereum, casino, start, new_teller, folder):
    teller, address = start(ethereum), ethereum.new_address()
    ethereum.fill(teller)
    player = casino.new_player({"ETH": "3"})
    asked = [casino.withdraw(player, "1", "ETH", address) for _ in range(2)]
    teller.run_pass()
    teller = new_teller("ethereum", ethereum.table(), folder)
    real = teller.chain.progress

    def progress(transfer):
        if transfer.id == asked[0]:
            raise CannotSendError("node-pruned", "The node cannot tell.")
        return real(transfer)

    teller.chain.progress = progress
    asked.append(casino.withdraw(player, "1", "ETH", address))
    ethereum.confirm(teller)
    ethereum.confirm(teller)
    assert states(casino, *asked) == ["claimed", "sent", "sent"]
    assert teller.alerts == [("node-pruned", f"{asked[0]}: The node cannot tell.")]
    teller.chain.progress = real
    teller.run_pass()
    assert (states(casino, *asked), ethereum.received(address), teller.alerts) == (["sent"] * 3, 3, [])


def test_a_currency_that_leaves_the_settings_holds_up_only_its_own_transfers(ethereum, casino, start):
    teller, address, anvil = start(ethereum), ethereum.new_address(), ethereum.node
    anvil.pay(teller.chain.hot_address(), "5", "USDT")
    ethereum.fill(teller)
    player = casino.new_player({"ETH": "1", "USDT": "2"})
    ended = casino.withdraw(player, "1", "USDT", address)
    teller.run_pass()
    ethereum.confirm(teller)
    asked = [casino.withdraw(player, "1", currency, address) for currency in ("USDT", "ETH")]
    teller.run_pass()
    teller.state.write("UPDATE transfers SET is_in_doubt = 1 WHERE id = ?", ended)
    anvil.mine(DEPTH)
    teller = start(ethereum, currencies={"ETH": {"max_payout": 1, "max_daily": 1}})
    assert states(casino, *asked) == ["claimed", "sent"]
    assert [alert.code for alert in teller.alerts] == ["currency-not-served"] * 2


def test_one_transaction_that_two_tellers_made_for_two_withdrawals_pays_one(ethereum, casino, start):
    first, address = start(ethereum), ethereum.new_address()
    ethereum.fill(first)
    second, player = start(ethereum, "second"), casino.new_player({"ETH": "2"})
    asked = [casino.withdraw(player, "1", "ETH", address) for _ in range(2)]
    # Each signed before it could hear of the other's claim.
    for teller, withdrawal in zip((first, second), map(casino.withdrawal, asked), strict=True):
        transfer = save_signed(teller, withdrawal)
        teller.house.take_step(transfer.id, "claim", payer=payer_of(transfer))
    for teller in (first, second):
        teller.run_pass()
    # Both see the block before either has reported.
    ethereum.node.mine(DEPTH)
    for teller in (first, second):
        teller.state.record_scan(teller.chain.scan(), DEPTH)
        list(Transfers(teller.state, teller.chain, teller.settings).follow())
    ethereum.confirm(first, second)
    ethereum.confirm(first, second)
    assert states(casino, *sorted(asked)) == ["sent", "failed"]
    assert (ethereum.received(address), casino.balance(player, "ETH")) == (1, "1")
    assert [each.state.open_transfers() for each in (first, second)] == [[], []]


def test_a_teller_that_lost_the_claim_remembers_that_the_other_paid(ethereum, casino, start):
    first, address = start(ethereum), ethereum.new_address()
    ethereum.fill(first)
    asked, backup = casino.withdraw(casino.new_player({"ETH": "1"}), "1", "ETH", address), casino.back_up()
    save_signed(first, casino.withdrawal(asked))
    ethereum.node.mine()  # The fee moves, so the second signs other bytes.
    ethereum.confirm(start(ethereum, "second"), first)

    casino.restore(backup)
    casino.run("reconcile", "unpaid", asked)
    casino.unfreeze()
    first.run_pass()
    ethereum.confirm(first)
    assert (states(casino, asked), ethereum.received(address)) == (["sent"], 1)


def test_a_credit_that_a_slower_teller_undid_comes_back(ethereum, casino, start, teller_clock):
    teller, player = start(ethereum), casino.new_player()
    ethereum.node.pay(casino.address(player, "ETH"), "1")
    ethereum.confirm(teller)
    start(ethereum, "slower", confirmations=DEPTH + 1).close()
    assert casino.balance(player, "ETH") == "0"
    teller_clock.ahead = HOUR_MS
    teller.run_pass()
    assert casino.balance(player, "ETH") == "1"


def test_the_house_is_kept_in_spares_and_other_keys_stock_none(ethereum, casino, start, new_teller):
    teller = start(ethereum, spare_addresses=2)
    given = set()
    for folder in ("teller", "teller", "rebuilt", "rebuilt"):
        given |= {casino.address(casino.new_player(), "ETH") for _ in range(2)}
        teller = start(ethereum, folder, spare_addresses=2)
    assert (len(given), len(teller.state.addresses()), teller.alerts) == (8, 10, [])
    stranger = new_teller("ethereum", ethereum.table(), "stranger", seed=bytes(range(64)))
    stranger.run_pass()
    assert (codes(stranger), stranger.state.addresses()) == ({"foreign-address"}, {})


def test_the_wrong_house_is_refused(ethereum, start, new_teller, new_node, tmp_path):
    start(ethereum)
    for name, settings in {"another": {"test_nets": 1}, "demo": {"demo": 1}, "main": {}}.items():
        (tmp_path / name).mkdir()
        other = new_node(folder=tmp_path / name, **settings).start()
        teller = new_teller("ethereum", ethereum.table(), house_url=other.url)
        teller.run_pass()
        assert codes(teller) == {"wrong-house"}, name
