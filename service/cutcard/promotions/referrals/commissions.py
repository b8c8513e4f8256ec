"""A referrer's commission: accrued exactly, and claimed in whole units of its currency.

A reversal takes back what its round accrued. Where that was claimed already, the balance goes below zero,
and later commission pays the debt off. Nothing is ever taken from the referrer's wallet.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from cutcard.base.errors import Code, RefusedError
from cutcard.base.identifiers import new_id
from cutcard.base.money import SMALLEST_UNIT, load_amount
from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.ledger.balances import LARGEST_BALANCE
from cutcard.ledger.entries import Origin
from cutcard.ledger.reconciliations import repay_shortfall
from cutcard.ledger.wallet import Wallet, open_wallet
from cutcard.promotions.lookup import Key, rows_by_key
from cutcard.promotions.referrals.terms import newest_terms
from cutcard.promotions.unrounded import format_unrounded, load_unrounded
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, newest_first
from cutcard.store.references import resolve_reference
from cutcard_verify.protocol.encoding import COIN, Json, format_amount, format_time


@dataclass(frozen=True, slots=True)
class Commission:
    player: str
    currency: str
    accrued: int
    """An unrounded amount."""
    claimed: int

    @classmethod
    def from_row(cls, row: Row) -> Self:
        return cls(
            row["player"], row["currency"], load_unrounded(row["accrued"]), load_amount(row["claimed"])
        )

    @property
    def balance(self) -> int:
        return self.accrued - self.claimed * COIN

    @property
    def claimable(self) -> int:
        """At most what a balance can hold."""
        unit = SMALLEST_UNIT[self.currency]
        return min(max(0, self.balance) // (unit * COIN) * unit, LARGEST_BALANCE)

    def view(self) -> Json:
        return {
            "player": self.player,
            "currency": self.currency,
            "accrued": format_unrounded(self.accrued),
            "claimed": format_amount(self.claimed),
            "balance": format_unrounded(self.balance),
            "claimable": format_amount(self.claimable),
        }


async def accrue(transaction: Transaction, changes: Mapping[Key, int]) -> None:
    """The keys are a referrer and a currency."""
    stored = await rows_by_key(transaction, "commissions", ("player", "currency"), changes)
    await transaction.write_many(
        "INSERT INTO commissions (player, currency, accrued) VALUES (?, ?, ?) "
        "ON CONFLICT (player, currency) DO UPDATE SET accrued = excluded.accrued",
        [
            (
                *key,
                format_unrounded(change + (load_unrounded(stored[key]["accrued"]) if key in stored else 0)),
            )
            for key, change in changes.items()
        ],
    )


async def claim_commission(house: House, player: str, currency: str, reference: str) -> Json:
    async with house.transaction(player) as transaction:
        reference = await resolve_reference(transaction, f"commission_claims:{player}", reference)
        earlier = await _find_claim(transaction, player, reference)
        if earlier and earlier["currency"] != currency:
            detail = f"reference: it already names a claim of {earlier['currency']}."
            raise RefusedError(Code.CONFLICT, detail, "reference")
        if earlier:
            return _claim_view(earlier)
        (await read_state(transaction)).require_unfrozen()
        commission = await _claimable_commission(transaction, player, currency)
        wallet = await open_wallet(transaction, player, currency)
        amount = min(commission.claimable, wallet.balance.room)
        if amount <= 0:
            detail = f"currency: your {currency} balance is full. The commission is kept until it has room."
            raise RefusedError(Code.INVALID_REQUEST, detail, "currency")
        claim = await pay_claim(wallet, new_id("clm"), amount, reference, house.clock())
        await repay_shortfall(wallet, amount, claim["id"], house.clock())
        return claim


async def referral_view(reader: Reader, player: str) -> Json:
    terms = await newest_terms(reader)
    rows = await reader.rows("SELECT * FROM commissions WHERE player = ? ORDER BY currency", player)
    return {
        "code": await reader.value("SELECT referral_code FROM players WHERE id = ?", player),
        "referred": await reader.value("SELECT COUNT(*) FROM players WHERE referrer = ?", player),
        "terms": terms.view() if terms else None,
        "commissions": [Commission.from_row(row).view() for row in rows],
    }


async def claims_page(reader: Reader, player: str, page: Page) -> Json:
    select = "SELECT * FROM commission_claims WHERE player = ?"
    rows, following = await newest_first(reader, select, player, page=page)
    return {"claims": [_claim_view(row) for row in rows], "next": following}


async def commissions_page(reader: Reader, player: str | None, page: Page) -> Json:
    condition, arguments = ("player = ?", [player]) if player else ("1 = 1", [])
    select = f"SELECT * FROM commissions WHERE {condition}"
    rows, following = await newest_first(reader, select, *arguments, page=page)
    return {"commissions": [Commission.from_row(row).view() for row in rows], "next": following}


async def _find_claim(reader: Reader, player: str, reference: str) -> Row | None:
    return await reader.row(
        "SELECT * FROM commission_claims WHERE player = ? AND reference = ?", player, reference
    )


async def _claimable_commission(reader: Reader, player: str, currency: str) -> Commission:
    row = await reader.row("SELECT * FROM commissions WHERE player = ? AND currency = ?", player, currency)
    commission = Commission.from_row(row) if row else Commission(player, currency, 0, 0)
    if not commission.claimable:
        detail = (
            f"currency: your commission is {format_unrounded(commission.balance)} {currency}, "
            f"and a claim needs {format_amount(SMALLEST_UNIT[currency])}."
        )
        raise RefusedError(Code.INSUFFICIENT_FUNDS, detail, "currency")
    return commission


async def pay_claim(wallet: Wallet, claim_id: str, amount: int, reference: str, now: int) -> Json:
    transaction, player, currency = wallet.transaction, wallet.player, wallet.currency
    wallet.credit(Origin("commission", claim_id, now), amount, "promotions")
    query = "SELECT claimed FROM commissions WHERE player = ? AND currency = ?"
    claimed = load_amount(await transaction.value(query, player, currency) or "0") + amount
    # A replayed claim may come before its rounds are counted, and so before its row.
    transaction.write(
        "INSERT INTO commissions (player, currency, accrued, claimed) VALUES (?, ?, '0', ?) "
        "ON CONFLICT (player, currency) DO UPDATE SET claimed = excluded.claimed",
        player,
        currency,
        format_amount(claimed),
    )
    facts = {"player": player, "currency": currency, "amount": format_amount(amount), "reference": reference}
    transaction.insert("commission_claims", id=claim_id, **facts, time=now)
    record_event(transaction, "commission.claimed", now, {"claim": claim_id, **facts})
    return {"id": claim_id, **facts, "time": format_time(now)}


def _claim_view(row: Row) -> Json:
    view = {name: row[name] for name in ("id", "player", "currency", "amount", "reference")}
    return view | {"time": format_time(row["time"])}
