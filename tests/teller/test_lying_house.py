"""Whatever the house says, no more than `max_daily` leaves the wallet in a day."""

import secrets

import pytest

from cutcard_teller.state import DAY_MS
from cutcard_verify.protocol.encoding import format_time
from tests.teller.chains import codes

pytestmark = pytest.mark.external
CAPS = {"max_payout": "2", "max_daily": "3"}


def make_up_payout(teller, withdrawal, time, **changes):
    """The feed's next page also says that another withdrawal, much like this one, has been sent."""
    api, name = teller.house.api, f"wdr_{secrets.token_hex(10)}"
    payer = f"teller:0x{secrets.token_hex(32)}:{teller.chain.hot_address()}:0"
    data = withdrawal | {"withdrawal": name, "reference": name, "payer": payer, "transaction_id": "0x"}
    event = {"type": "withdrawal.sent", "time": format_time(time), "data": data | changes}
    real = api.get

    def get(path, **query):
        reply = real(path, **query)
        if path == "/v1/events":
            reply["events"].append(event)
            api.get = real
        return reply

    api.get = get


def test_a_payout_of_less_than_nothing_makes_no_room_under_the_cap(ethereum, casino, start, teller_clock):
    teller, address = start(ethereum, caps=CAPS), ethereum.new_address()
    ethereum.fill(teller)
    player = casino.new_player({"ETH": "4"})
    asked = [casino.withdraw(player, "2", "ETH", address) for _ in range(2)]
    make_up_payout(teller, casino.withdrawal(asked[0]), teller_clock(), fee="1000")
    teller.run_pass()
    ethereum.confirm(teller)
    assert (ethereum.received(address), codes(teller)) == (2, {"over-cap"})


def test_a_payout_counts_though_the_house_says_that_its_transaction_was_another_s(
    ethereum, casino, start, teller_clock
):
    teller, address = start(ethereum, caps=CAPS), ethereum.new_address()
    ethereum.fill(teller)
    player = casino.new_player({"ETH": "4"})
    first = casino.withdraw(player, "2", "ETH", address)
    teller.run_pass()
    [transfer] = teller.state.open_transfers()
    long_ago = teller_clock() - 2 * DAY_MS
    make_up_payout(teller, casino.withdrawal(first), long_ago, transaction_id=transfer.first_transaction_id)
    casino.withdraw(player, "2", "ETH", address)
    for _ in range(2):
        ethereum.confirm(teller)
    assert (ethereum.received(address), "over-cap" in codes(teller)) == (2, True)


def test_claims_that_have_piled_up_count_on_the_day_that_they_are_signed(
    ethereum, casino, start, teller_clock
):
    teller, address = start(ethereum, caps=CAPS), ethereum.new_address()
    player = casino.new_player({"ETH": "4"})
    for nonce in range(2):
        payer = f"teller:0x{secrets.token_hex(32)}:{teller.chain.hot_address()}:{nonce}"
        casino.post(f"/v1/withdrawals/{casino.withdraw(player, '2', 'ETH', address)}/claim", {"payer": payer})
        teller.run_pass()
        assert "wallet-short" in codes(teller)
        teller_clock.ahead += DAY_MS
    ethereum.fill(teller)
    ethereum.confirm(teller)
    assert (ethereum.received(address), "over-cap" in codes(teller)) == (2, True)
