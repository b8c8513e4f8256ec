"""A wallet's own sums and guards, with money in all three of a player's accounts."""

import itertools
from contextlib import asynccontextmanager, suppress

import pytest

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import load_amounts
from cutcard.ledger.balances import BALANCE_COLUMNS, Balance
from cutcard.ledger.entries import Origin
from cutcard.ledger.wallet import (
    WALLET_COLUMNS,
    LedgerError,
    Reservation,
    Wallet,
    open_wallet,
    wallet_from_row,
)
from cutcard_verify.money.entries import Figures
from cutcard_verify.protocol.encoding import COIN
from tests.support.api import refusal


class RollBackError(Exception):
    """No deposit or round explains these tests' entries, so they must be gone before the audit."""


@asynccontextmanager
async def trial_wallet(house, player, currency="ETH"):
    """Has 50 coins available, 7 held and 20 that can only be withdrawn."""
    with suppress(RollBackError):
        async with house.transaction(player.id) as transaction:
            wallet = await open_wallet(transaction, player.id, currency)
            post(wallet, available=50 * COIN, held=7 * COIN, withdraw_only=20 * COIN, cashier=-77 * COIN)
            yield wallet
            raise RollBackError


ATTEMPTS = itertools.count()


def origin():
    return Origin("adjustment", "trial", 0, attempt=next(ATTEMPTS))


def post(wallet, **changes):
    wallet.post(origin(), changes)


def in_coins(**amounts):
    return {account: amount * COIN for account, amount in amounts.items()}


def test_a_balance_totals_and_shows_every_account():
    balance = Balance(**in_coins(available=50, held=7, withdraw_only=20))
    assert balance.total == 77 * COIN
    assert balance.view() == {"available": "50", "held": "7", "withdraw_only": "20"}


async def test_an_entry_changes_only_the_accounts_that_it_names(house, player):
    async with trial_wallet(house, player) as wallet:
        post(wallet, withdraw_only=-1, held=0, house=1)
        post(wallet, available=0, house=0)
        transaction = wallet.transaction
        stored = await transaction.row(f"SELECT {BALANCE_COLUMNS} FROM balances WHERE currency = 'ETH'")
        assert Balance.from_row(stored) == wallet.balance == Balance(50 * COIN, 7 * COIN, 20 * COIN - 1)
        _, entry = await transaction.rows("SELECT legs FROM ledger WHERE subject = 'trial' ORDER BY seq")
        assert load_amounts(entry["legs"]) == {"withdraw_only": -1, "house": 1}
        assert await open_wallet(transaction, player.id, "ETH") is wallet


async def test_no_account_of_a_player_goes_even_a_wei_below_zero(house, player):
    async with trial_wallet(house, player) as wallet:
        for account, there in in_coins(available=50, held=7, withdraw_only=20).items():
            with pytest.raises(LedgerError, match="below zero"):
                post(wallet, **{account: -there - 1, "house": there + 1})
            post(wallet, **{account: -there, "house": there})
        assert wallet.balance == Balance(0, 0, 0)


async def test_one_whole_leg_does_not_excuse_the_others(house, player):
    async with trial_wallet(house, player, "BTC") as wallet:
        with pytest.raises(LedgerError, match="smallest unit"):
            post(wallet, available=-COIN, house=COIN - 1, charity=1)


async def test_a_bet_may_use_what_is_available_and_a_withdrawal_all_that_is_not_held(house, player):
    async with trial_wallet(house, player) as wallet:
        for require, most in (wallet.require_available, 50 * COIN), (wallet.require_withdrawable, 70 * COIN):
            require(most, "This", "amount")
            with pytest.raises(RefusedError) as refused:
                require(most + 1, "This", "amount")
            assert refused.value.code is Code.INSUFFICIENT_FUNDS


async def test_taking_money_empties_one_account_then_the_other_and_never_the_hold(house, player):
    async with trial_wallet(house, player) as wallet:
        taking, accounts = wallet.balance.taking, ("available", "withdraw_only")
        assert taking(60 * COIN, *accounts) == in_coins(available=-50, withdraw_only=-10, shortfall=0)
        assert taking(60 * COIN, *accounts[::-1]) == in_coins(available=-40, withdraw_only=-20, shortfall=0)
        assert wallet.take_back(origin(), 75 * COIN, "cashier", *accounts) == 5 * COIN
        assert wallet.balance == Balance(held=7 * COIN)


async def test_a_reservation_is_released_to_where_it_came_from_or_captured(house, player):
    async with trial_wallet(house, player) as wallet:
        before, reservation = wallet.balance, Reservation(held=30 * COIN, from_withdraw_only=20 * COIN)
        wallet.reserve(origin(), reservation)
        assert wallet.balance == Balance(40 * COIN, 37 * COIN, 0)
        wallet.release(origin(), reservation)
        assert wallet.balance == before
        wallet.reserve(origin(), stakes := Reservation(held=5 * COIN, in_play=5 * COIN))
        wallet.capture(origin(), stakes, {"house": -10 * COIN})
        assert wallet.balance == Balance(60 * COIN, 7 * COIN, 20 * COIN)


async def test_the_store_refuses_an_entry_that_is_posted_again(house, api, player):
    (deposit,) = (await player.get("/v1/deposits"))["deposits"]
    with pytest.raises(Exception, match=r"(?i)unique"):
        async with house.transaction(player.id) as transaction:
            wallet = await open_wallet(transaction, player.id, "USDT")
            wallet.credit(Origin("deposit", deposit["id"], 0), 1000 * COIN, "cashier")
    assert (await player.balance())["available"] == "1000"


async def test_the_store_refuses_an_entry_that_starts_from_a_stale_balance(house, player):
    with pytest.raises(Exception, match=r"(?i)not.null"):
        async with house.transaction(player.id) as transaction:
            await open_wallet(transaction, player.id, "USDT")
            Wallet(transaction, player.id, "USDT", Figures()).credit(origin(), COIN, "cashier")
    assert (await player.balance())["available"] == "1000"


async def test_a_balance_that_was_read_for_another_currency_is_refused(house, player):
    async with house.transaction(player.id) as transaction:
        row = await transaction.row(f"SELECT {WALLET_COLUMNS} FROM players JOIN balances ON player = id")
        with pytest.raises(LedgerError, match="another currency"):
            wallet_from_row(transaction, player.id, "ETH", row)


async def test_entries_are_numbered_within_their_player_and_page_newest_first(api, player):
    other = await api.new_player({"ETH": "1", "BTC": "1"})
    await api.deposit(player, "1", "ETH")
    await api.deposit(player, "2")
    assert [entry["number"] for entry in (await other.get("/v1/ledger"))["entries"]] == [1, 2]
    first = await player.get("/v1/ledger/latest", limit=2)
    second = await player.get("/v1/ledger/latest", limit=2, cursor=first["next"])
    entries = first["entries"] + second["entries"]
    assert ([entry["number"] for entry in entries], second["next"]) == ([3, 2, 1], None)
    assert entries[::-1] == (await player.get("/v1/ledger"))["entries"]


async def test_a_bet_in_a_currency_never_held_lacks_funds(player):
    assert refusal(await player.try_bet({"ante": "0.01"}, currency="ETH")) == (409, "insufficient-funds")


async def test_prizes_and_play_money_come_from_accounts_of_their_own(house, player):
    async with trial_wallet(house, player) as wallet:
        post(wallet, available=3 * COIN, promotions=-COIN, demo=-2 * COIN)
        assert wallet.balance.available == 53 * COIN
