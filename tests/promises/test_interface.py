"""Programs keep working."""

import pytest

from tests.promises.interface import breaks, current_interface, promised_interface


def test_nothing_promised_has_gone_and_nothing_has_become_required():
    assert breaks(promised_interface(), current_interface()) == set()


def test_everything_on_offer_is_promised():
    assert current_interface() - promised_interface() == set(), "run: python -m tests.promises.interface"


@pytest.mark.parametrize(
    "fact",
    [
        "route GET /v1/balances",
        "shape Round always has deck_hash",
        "shape Code may be stale-deck",
        "option cutcard serve --demo",
        "option cutcard-verify --strict",
        "python Client.sit",
        "python Client.play_secret",
        "setting CUTCARD_RATE_LIMIT",
        "command cutcard-teller give-up",
        "key teller.toml [ethereum.currencies.CODE] contract",
        "metric cutcard_house_frozen is a gauge",
        "metric cutcard_teller_hot has currency",
    ],
)
def test_a_removal_is_a_break(fact):
    assert breaks(promised_interface(), promised_interface() - {fact}) == {fact}


def test_a_new_required_input_is_a_break_only_of_something_that_existed():
    added = {
        "required BetRequest tip",
        "required cutcard audit --depth",
        "required Client.sit seat",
        "required teller.toml [bitcoin] wallet",
    }
    assert breaks(promised_interface(), promised_interface() | added | {"required NewRequest name"}) == added
