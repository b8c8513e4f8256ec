"""What the teller refuses to take the house's word for."""

from contextlib import closing

import pytest

from cutcard.client.phrase import new_phrase
from cutcard.client.secrets import Secrets
from cutcard_teller.chain import ChainSettings, Progress, Stage, Transfer
from cutcard_teller.claims import order_of, save_payout
from cutcard_teller.player_keys import WAIT_MS, forget_new_key, hear_of_key
from cutcard_teller.screening import allow, screen
from cutcard_teller.state import DAY_MS, SetupError, State, Step
from cutcard_verify.protocol.statements import WITHDRAWAL

CAPS = {"LTC": {"max_payout": "10", "max_daily": "15"}}
SETTINGS = ChainSettings(rpc_url="unused", confirmations=1, currencies=CAPS)
KEY, OTHER_KEY = (Secrets.from_phrase(new_phrase(), "house").withdrawal for _ in range(2))


@pytest.fixture
def state(tmp_path, teller_clock):
    with closing(State(tmp_path / "state", "litecoin", teller_clock)) as opened:
        opened.set_fact("house", "house")
        opened.set_fact("epoch", "first")
        yield opened


def withdrawal(name="w1", key=None, house="house", **changes):
    terms = {"player": "ann", "currency": "LTC", "amount": "1", "fee": "0", "address": "a", "reference": name}
    terms |= changes
    signed = key and key.sign({"type": WITHDRAWAL, "house": house, **terms})
    return {"id": name, **terms, "signed": signed, "withdrawal_key": key and key.hex}


def objection(state, asked):
    alert = screen(state, SETTINGS, asked)
    return alert and alert.code


def pay(state, asked):
    save_payout(
        state, Transfer(asked["id"], order_of(asked), "coin", "tx", []), asked, Step.PAID, state.clock()
    )


@pytest.mark.parametrize(
    "change",
    [{"address": "b"}, {"amount": "2"}, {"fee": "0.5"}, {"player": "bob"}, {"signed": None}],
    ids=str,
)
def test_a_withdrawal_must_be_the_one_that_was_signed(state, change):
    assert objection(state, withdrawal(key=KEY)) is None
    assert objection(state, withdrawal(key=KEY) | change) == "bad-signature"


def test_a_signature_must_be_good_and_for_this_house(state):
    assert objection(state, withdrawal(key=KEY, house="another")) == "bad-signature"
    altered = withdrawal(key=KEY) | {"address": "b"}
    altered["signed"]["statement"]["address"] = "b"
    assert objection(state, altered) == "bad-signature"


def test_an_account_that_had_keys_cannot_lose_them(state):
    assert objection(state, withdrawal()) is None
    hear_of_key(state, "ann", KEY.hex, state.clock())
    forget_new_key(state, "ann", KEY.hex)
    assert objection(state, withdrawal()) == "bad-signature"


def test_another_key_waits_72_hours_and_again_after_a_change_that_was_stopped(state, teller_clock):
    hear_of_key(state, "ann", KEY.hex, state.clock())
    asked = withdrawal(key=OTHER_KEY)
    assert objection(state, asked) == "new-key"
    teller_clock.ahead = WAIT_MS - 600_000
    assert objection(state, asked) == "new-key"
    teller_clock.ahead = WAIT_MS
    assert objection(state, asked) is None
    forget_new_key(state, "ann", OTHER_KEY.hex)
    assert objection(state, asked) == "new-key"


def test_a_signed_reference_is_paid_once_whatever_the_house_calls_it(state):
    asked = withdrawal(key=KEY)
    pay(state, asked)
    assert objection(state, asked | {"id": "w2", "reference": "respelt"}) == "already-paid"
    with pytest.raises(SetupError):
        allow(state, "w2")
    assert objection(state, withdrawal("w3", player="bob", reference="w1")) is None


def test_the_caps_count_a_day_s_payouts_but_not_those_that_failed(state, teller_clock):
    assert objection(state, withdrawal(amount="10.00000001")) == "over-cap"
    assert objection(state, withdrawal(amount="11", fee="1")) is None
    pay(state, withdrawal(amount="10"))
    pay(state, withdrawal("failed", amount="5"))
    state.end_transfer("failed", Progress(Stage.FAILED))
    assert objection(state, withdrawal("w2", amount="5", player="bob")) is None
    over = withdrawal("w2", amount="5.00000001", player="bob")
    assert objection(state, over) == "over-cap"
    teller_clock.ahead = DAY_MS
    assert objection(state, over) is None


def test_a_person_allows_only_the_payout_that_was_shown(state):
    asked = withdrawal(amount="12")
    assert objection(state, asked) == "over-cap"
    assert allow(state, "w1") == "12 LTC of ann to a"
    assert objection(state, asked) is None
    assert objection(state, asked | {"address": "b"}) == "over-cap"
