"""A referrer's commission: accrued exactly, and claimed in whole units of its currency.

A reversal takes back what its round accrued. Where that was claimed already, the balance goes below zero,
and later commission pays the debt off. Nothing is ever taken from the referrer's wallet.
"""

from collections.abc import Mapping
from typing import Annotated

from cutcard.base.clock import END_OF_TIME_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import AmountText, Currency, SignedAmountText, TimeText, TypedDict, about
from cutcard.base.identifiers import new_id
from cutcard.base.money import SMALLEST_UNIT, load_amount
from cutcard.house.house import House
from cutcard.house.state import require_unfrozen
from cutcard.ledger.balances import LARGEST_BALANCE
from cutcard.ledger.entries import Origin
from cutcard.ledger.reconciliations import repay_shortfall
from cutcard.ledger.wallet import Wallet, open_wallet
from cutcard.promotions.lookup import Key, rows_by_key
from cutcard.promotions.referrals.events import COMMISSION_CLAIMED, ClaimFacts, ReferralTerms
from cutcard.promotions.referrals.own_terms import TermsInForce
from cutcard.promotions.unrounded import format_unrounded, load_unrounded
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, matching, newest_first
from cutcard.store.references import resolve_reference
from cutcard_verify.protocol.encoding import COIN, format_amount, format_time

_CLAIMS = "SELECT * FROM commission_claims WHERE player = ?"


class Commission(TypedDict):
    player: Annotated[str, about("The referrer.")]
    currency: Currency
    accrued: Annotated[AmountText, about("In all, less reversals. Exact, with up to 36 decimals.")]
    claimed: AmountText
    balance: Annotated[SignedAmountText, about("Accrued less claimed. Below zero it is a debt.")]
    claimable: Annotated[AmountText, about("The balance, in whole units of the currency.")]


class Commissions(TypedDict):
    commissions: list[Commission]
    next: str | None


class Referral(TypedDict):
    code: Annotated[str, about("Others give it as `referrer` when they sign up.")]
    referred: Annotated[int, about("How many players did.")]
    terms: Annotated[ReferralTerms | None, about("The player's own, or else the house's.")]
    commissions: list[Commission]


class CommissionClaim(ClaimFacts):
    id: str
    time: TimeText


class CommissionClaims(TypedDict):
    claims: list[CommissionClaim]
    next: str | None


async def accrue(transaction: Transaction, changes: Mapping[Key, int]) -> None:
    """The keys are a referrer and a currency."""
    stored = await rows_by_key(transaction, "commissions", ("player", "currency"), changes)
    before = {key: load_unrounded(row["accrued"]) for key, row in stored.items()}
    await transaction.write_many(
        "INSERT INTO commissions (player, currency, accrued) VALUES (?, ?, ?) "
        "ON CONFLICT (player, currency) DO UPDATE SET accrued = excluded.accrued",
        [(*key, format_unrounded(before.get(key, 0) + change)) for key, change in changes.items()],
    )


async def claim_commission(house: House, player: str, currency: str, reference: str) -> CommissionClaim:
    async with house.transaction(player) as transaction:
        reference = await resolve_reference(transaction, f"commission_claims:{player}", reference)
        earlier = await transaction.row(f"{_CLAIMS} AND reference = ?", player, reference)
        if earlier and earlier["currency"] != currency:
            detail = f"reference: it already names a claim of {earlier['currency']}."
            raise RefusedError(Code.CONFLICT, detail, "reference")
        if earlier:
            return _claim_view(earlier)
        await require_unfrozen(transaction)
        claimable = await _require_claimable(transaction, player, currency)
        wallet = await open_wallet(transaction, player, currency)
        amount = min(claimable, wallet.balance.room)
        if amount <= 0:
            detail = f"currency: your {currency} balance is full. The commission is kept until it has room."
            raise RefusedError(Code.INVALID_REQUEST, detail, "currency")
        now = house.clock()
        claim = await pay_claim(wallet, new_id("clm"), amount, reference, now, now)
        await repay_shortfall(wallet, amount, claim["id"], now)
        return claim


async def referral_view(reader: Reader, player: str) -> Referral:
    terms = await TermsInForce(reader).at(player, END_OF_TIME_MS)
    rows = await reader.rows("SELECT * FROM commissions WHERE player = ? ORDER BY currency", player)
    return {
        "code": await reader.value("SELECT referral_code FROM players WHERE id = ?", player),
        "referred": await reader.value("SELECT COUNT(*) FROM players WHERE referrer = ?", player),
        "terms": terms.view() if terms else None,
        "commissions": [_commission_view(row) for row in rows],
    }


async def claims_page(reader: Reader, player: str, page: Page) -> CommissionClaims:
    rows, following = await newest_first(reader, _CLAIMS, player, page=page)
    return {"claims": [_claim_view(row) for row in rows], "next": following}


async def commissions_page(reader: Reader, player: str | None, page: Page) -> Commissions:
    select, arguments = matching("commissions", player=player or None)
    rows, following = await newest_first(reader, select, *arguments, page=page)
    return {"commissions": [_commission_view(row) for row in rows], "next": following}


async def pay_claim(
    wallet: Wallet, claim_id: str, amount: int, reference: str, asked: int, now: int
) -> CommissionClaim:
    """In a replay, the claim keeps the time at which it was `asked` for."""
    transaction, player, currency = wallet.transaction, wallet.player, wallet.currency
    wallet.credit(Origin("commission", claim_id, now), amount, "promotions")
    query = "SELECT claimed FROM commissions WHERE player = ? AND currency = ?"
    claimed = load_amount(await transaction.value(query, player, currency) or "0") + amount
    # A replayed claim may come before its rounds are counted, when there is no row to update yet.
    upsert = (
        "INSERT INTO commissions (player, currency, accrued, claimed) VALUES (?, ?, '0', ?) "
        "ON CONFLICT (player, currency) DO UPDATE SET claimed = excluded.claimed"
    )
    transaction.write(upsert, player, currency, format_amount(claimed))
    facts = ClaimFacts(player=player, currency=currency, amount=format_amount(amount), reference=reference)
    transaction.insert("commission_claims", id=claim_id, **facts, time=asked)
    COMMISSION_CLAIMED.record(transaction, asked, {"claim": claim_id, **facts})
    return {"id": claim_id, **facts, "time": format_time(asked)}


async def _require_claimable(reader: Reader, player: str, currency: str) -> int:
    row = await reader.row("SELECT * FROM commissions WHERE player = ? AND currency = ?", player, currency)
    balance = _balance(row) if row else 0
    if claimable := _claimable(balance, currency):
        return claimable
    least = format_amount(SMALLEST_UNIT[currency])
    detail = (
        f"currency: your commission is {format_unrounded(balance)} {currency}, and a claim needs {least}."
    )
    raise RefusedError(Code.INSUFFICIENT_FUNDS, detail, "currency")


def _balance(commission: Row) -> int:
    """An unrounded amount."""
    return load_unrounded(commission["accrued"]) - load_amount(commission["claimed"]) * COIN


def _claimable(balance: int, currency: str) -> int:
    unit = SMALLEST_UNIT[currency]
    return min(max(0, balance) // (unit * COIN) * unit, LARGEST_BALANCE)


def _commission_view(row: Row) -> Commission:
    return {
        "player": row["player"],
        "currency": row["currency"],
        "accrued": row["accrued"],
        "claimed": row["claimed"],
        "balance": format_unrounded(_balance(row)),
        "claimable": format_amount(_claimable(_balance(row), row["currency"])),
    }


def _claim_view(row: Row) -> CommissionClaim:
    return {
        "id": row["id"],
        "player": row["player"],
        "currency": row["currency"],
        "amount": row["amount"],
        "reference": row["reference"],
        "time": format_time(row["time"]),
    }
