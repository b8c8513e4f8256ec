"""What the state makes of scans, and of files that are not its own."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from cutcard_teller.chain import Payment, Scan
from cutcard_teller.state import SetupError, State

PAYMENT = Payment("tx:0", "LTC", "address", 10**30, "tx", None)


@pytest.fixture
def state(tmp_path):
    with closing(State(tmp_path / "state", "litecoin")) as opened:
        yield opened


def after(state, height, *payments, gone=(), needed=3):
    """The payment's status and confirmations, and whether the house must hear of it."""
    state.write("UPDATE payments SET is_due = 0")
    state.record_scan(Scan(height, {"at": height}, payments, gone), needed)
    return tuple(state.row("SELECT status, confirmations, is_due FROM payments"))


def test_a_payment_counts_its_confirmations_up_to_the_depth_and_no_further(state):
    assert after(state, 9, PAYMENT) == ("seen", 0, 1)
    assert after(state, 9, PAYMENT) == ("seen", 0, 0)
    assert after(state, 10, replace(PAYMENT, height=10)) == ("seen", 1, 1)
    assert after(state, 11) == ("seen", 2, 1)
    assert after(state, 15) == ("confirmed", 3, 1)
    assert after(state, 16, replace(PAYMENT, height=10)) == ("confirmed", 3, 0)
    assert state.payments(10) == [replace(PAYMENT, height=10)]
    assert state.payments(11) == []


def test_a_credit_stands_while_its_block_does(state):
    mined = replace(PAYMENT, height=10)
    after(state, 12, mined)
    assert after(state, 11, mined) == ("confirmed", 3, 0)
    assert after(state, 12, mined, needed=6) == ("confirmed", 3, 0)
    assert after(state, 12, mined, gone=[mined.key]) == ("confirmed", 3, 0)
    assert state.rows("SELECT * FROM incidents") == []
    assert after(state, 13, gone=[mined.key]) == ("gone", 0, 1)
    assert after(state, 14, gone=[mined.key]) == ("gone", 0, 0)
    assert [row["code"] for row in state.rows("SELECT * FROM incidents")] == ["deposit-reversed"]
    assert after(state, 14, mined) == ("confirmed", 3, 1)


def test_addresses_that_were_not_committed_are_forgotten(state):
    state.add_addresses(["a"])
    with pytest.raises(sqlite3.IntegrityError):
        state.add_addresses(["b", "a"])
    assert state.addresses() == {"a": 0}


def test_a_damaged_or_newer_file_is_refused_and_left_alone(tmp_path, state):
    (tmp_path / "other").write_text("not a database, " * 100)
    with pytest.raises(SetupError, match="left as it is"):
        State(tmp_path / "other", "litecoin")
    assert (tmp_path / "other").read_text() == "not a database, " * 100
    state.write("PRAGMA user_version = 2")
    with pytest.raises(SetupError, match="newer teller"):
        State(tmp_path / "state", "litecoin")
