"""Referral terms. A round earns commission under those in force when it settled, if there were any."""

from dataclasses import dataclass
from typing import Self

from cutcard.base.clock import END_OF_TIME_MS
from cutcard.base.fields import TypedDict
from cutcard.base.money import load_amount
from cutcard.house.house import House
from cutcard.promotions.progress import COUNTING_LOCK, earliest_start
from cutcard.promotions.referrals.events import TERMS_SET, CommissionBasis, ReferralTerms
from cutcard.promotions.timeline import Timeline
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, newest_first
from cutcard_verify.protocol.encoding import COIN, format_amount, format_time

_EVERY_ROW = "referral_terms WHERE 1 = 1"


class ReferralTermsHistory(TypedDict):
    terms: list[ReferralTerms]
    next: str | None


@dataclass(frozen=True, slots=True)
class Terms:
    basis: CommissionBasis
    share: int
    """In 10^-18, so that `COIN` is 100%."""
    start: int

    @classmethod
    def from_row(cls, row: Row) -> Self:
        return cls(CommissionBasis(row["basis"]), load_amount(row["share"]), row["starts"])

    def commission(self, counted: int, theoretical_win: int) -> int:
        """An unrounded amount, capped at the theoretical win so that nobody gains by referring themselves."""
        base = counted if self.basis is CommissionBasis.COUNTED else theoretical_win
        return max(0, min(base * self.share, theoretical_win * COIN))

    def view(self) -> ReferralTerms:
        return {"basis": self.basis, "share": format_amount(self.share), "from": format_time(self.start)}


def terms_timeline(reader: Reader) -> Timeline[Terms]:
    return Timeline(reader, Terms.from_row, _EVERY_ROW)


async def newest_terms(reader: Reader) -> Terms | None:
    return await terms_timeline(reader).at(END_OF_TIME_MS)


async def set_terms(house: House, basis: CommissionBasis, share: int) -> Terms:
    async with house.transaction(COUNTING_LOCK) as transaction:
        now, newest = house.clock(), await newest_terms(transaction)
        if newest and (newest.basis, newest.share) == (basis, share):
            return newest
        start = await earliest_start(transaction, max(now + 1, newest.start if newest else 0))
        terms = Terms(basis, share, start)
        add_terms(transaction, terms, now)
        return terms


def add_terms(transaction: Transaction, terms: Terms, now: int) -> None:
    share = format_amount(terms.share)
    transaction.insert("referral_terms", basis=terms.basis.value, share=share, starts=terms.start, time=now)
    TERMS_SET.record(transaction, now, terms.view())


async def terms_history(reader: Reader, page: Page) -> ReferralTermsHistory:
    rows, following = await newest_first(reader, f"SELECT * FROM {_EVERY_ROW}", page=page)
    return {"terms": [Terms.from_row(row).view() for row in rows], "next": following}
