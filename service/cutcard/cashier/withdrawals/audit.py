"""Each withdrawal is held, was paid once, or was released to where it came from, and its signature holds."""

from collections.abc import AsyncIterator

import orjson

from cutcard.audit.matching import Audit, Claim, Legs
from cutcard.base.clock import MINUTE_MS
from cutcard.base.errors import RefusedError
from cutcard.base.money import load_amount
from cutcard.cashier.withdrawals.events import WithdrawalState
from cutcard.cashier.withdrawals.signing import check_signed_withdrawal
from cutcard.cashier.withdrawals.withdrawal import RECORDED_BY_HAND, Withdrawal
from cutcard.players.signatures import wrong_signature
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import parse_time

_CLOCK_SKEW_MS = 10 * MINUTE_MS
_SELECT_SIGNING = (
    "SELECT withdrawals.* FROM withdrawals JOIN players ON players.id = withdrawals.player "
    "WHERE signed IS NOT NULL OR withdrawal_key IS NOT NULL"
)


async def check(audit: Audit) -> AsyncIterator[str]:
    async for finding in audit.match("wdr", _claims(audit)):
        yield finding
    house_id = await audit.snapshot.value("SELECT id FROM house")
    async for row in audit.snapshot.stream("SELECT id, amount, fee FROM withdrawals WHERE fee <> '0'"):
        if not 0 <= load_amount(row["fee"]) < load_amount(row["amount"]):
            yield f"{row['id']} has a fee of {row['fee']}, which is no part of its amount of {row['amount']}."
    async for row in audit.snapshot.stream(_SELECT_SIGNING):
        try:
            await _check_consent(audit.snapshot, house_id, Withdrawal.from_row(row))
        except RefusedError as refusal:
            yield f"{row['id']} is not as its player signed it: {refusal.detail.removeprefix('signed: ')}"


async def _check_consent(reader: Reader, house_id: str, withdrawal: Withdrawal) -> None:
    check_signed_withdrawal(house_id, withdrawal, withdrawal.signing_key)
    rows = await reader.rows(
        "SELECT signed FROM account_statements WHERE player = ? ORDER BY seq", withdrawal.player
    )
    statements = [orjson.loads(row["signed"])["statement"] for row in rows]
    # It may be older than the account's keys, or than the restore that lost them.
    if not statements or withdrawal.time < parse_time(statements[0]["time"]) + _CLOCK_SKEW_MS:
        return
    if withdrawal.signed is None and withdrawal.payer == RECORDED_BY_HAND:
        return
    # A change that was replayed after a later one never got a statement in this store.
    changes = await reader.rows(
        "SELECT withdrawal_key FROM player_key_changes WHERE player = ? AND state = 'completed'",
        withdrawal.player,
    )
    if withdrawal.signing_key not in {keys["withdrawal_key"] for keys in (*statements, *changes)}:
        raise wrong_signature("no withdrawal key of the account has signed it")


async def _claims(audit: Audit) -> AsyncIterator[Claim]:
    async for row in audit.snapshot.stream("SELECT * FROM withdrawals ORDER BY id"):
        audit.counts["withdrawals"] += 1
        withdrawal = Withdrawal.from_row(row)
        yield Claim(withdrawal.id, withdrawal.player, withdrawal.currency, _legs(withdrawal))


def _legs(withdrawal: Withdrawal) -> Legs:
    if withdrawal.state is WithdrawalState.SENT:
        return {**withdrawal.reservation.legs(), "held": 0, **withdrawal.shares}
    return withdrawal.reservation.legs() if withdrawal.is_open else {}
