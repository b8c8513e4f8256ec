"""Whether the terms approve a new withdrawal, or a person must. Callers hold the player's lock."""

from itertools import takewhile

import orjson

from cutcard.base.clock import DAY_MS
from cutcard.base.money import load_amount
from cutcard.cashier.second_key.amounts import needs_second_key
from cutcard.cashier.terms.terms import Terms
from cutcard.cashier.withdrawals.events import ReviewReason
from cutcard.cashier.withdrawals.withdrawal import RECORDED_BY_HAND, Withdrawal
from cutcard.ledger.debts import debts_view, read_debts
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import parse_time

NEW_KEYS_MS = 3 * DAY_MS
# Keys that an account gets this soon are part of opening it.
_OPENING_MS = DAY_MS


async def why_review(reader: Reader, terms: Terms, new: Withdrawal) -> ReviewReason | None:
    """The reasons that a person most needs to know of come first."""
    if debts_view(await read_debts(reader, [new.player]), new.player):
        return "debt"
    changed = await _keys_changed(reader, new.player)
    if changed is not None and new.time < changed + NEW_KEYS_MS:
        return "new-keys"
    if await needs_second_key(reader, new.currency, new.amount):
        return "second-key"
    if new.amount > terms.auto_approve_up_to:
        return "amount"
    if await _approved_in_last_day(reader, new) + new.amount > terms.auto_approve_daily:
        return "daily-cap"
    return None


async def _keys_changed(reader: Reader, player: str) -> int | None:
    """When the account last got a new key that can withdraw, unless that was part of opening it."""
    rows = await reader.rows(
        "SELECT signed FROM account_statements WHERE player = ? ORDER BY seq DESC", player
    )
    statements = [orjson.loads(row["signed"])["statement"] for row in rows]
    if statements:
        # A restore, or a new key of the house's, issues the statement again with the same keys.
        key = statements[0]["withdrawal_key"]
        with_this_key = list(takewhile(lambda each: each["withdrawal_key"] == key, statements))
        latest = parse_time(with_this_key[-1]["time"])
        if len(with_this_key) < len(statements):
            return latest
    else:
        query = "SELECT MAX(time) FROM api_keys WHERE player = ? AND scopes LIKE '%withdraw%'"
        latest = await reader.value(query, player) or 0
    opened = await reader.value("SELECT time FROM players WHERE id = ?", player)
    return latest if latest > opened + _OPENING_MS else None


async def _approved_in_last_day(reader: Reader, new: Withdrawal) -> int:
    """On any of the currency's networks.

    Rejected and failed ones count, or a player could ask again without end, and each failure may cost the
    house a network fee. So do those recorded by hand after a restore, which may have been automatic.
    """
    rows = await reader.rows(
        "SELECT amount FROM withdrawals WHERE player = ? AND currency = ? AND time > ? "
        "AND (automatic = 1 OR payer = ?) AND state <> 'cancelled'",
        new.player,
        new.currency,
        new.time - DAY_MS,
        RECORDED_BY_HAND,
    )
    return sum(load_amount(row["amount"]) for row in rows)
