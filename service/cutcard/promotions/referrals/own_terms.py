"""Terms for one referrer. While they hold, they take the place of the house's."""

from cutcard.base.clock import END_OF_TIME_MS
from cutcard.base.fields import TypedDict
from cutcard.base.money import load_amount
from cutcard.house.house import House
from cutcard.players.player import find_player
from cutcard.promotions.progress import COUNTING_LOCK, earliest_start
from cutcard.promotions.referrals.events import OWN_TERMS_SET, CommissionBasis, ReferrerTerms
from cutcard.promotions.referrals.terms import Terms, terms_timeline
from cutcard.promotions.timeline import Timeline
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, matching, newest_first
from cutcard_verify.protocol.encoding import format_amount, format_time

_OF_PLAYER = "referrer_terms WHERE player = ?"
_STILL_HOLDS = (
    "share IS NOT NULL AND NOT EXISTS (SELECT 1 FROM referrer_terms AS later "
    "WHERE later.player = referrer_terms.player "
    "AND (later.starts, later.seq) > (referrer_terms.starts, referrer_terms.seq))"
)


class Referrers(TypedDict):
    referrers: list[ReferrerTerms]
    next: str | None


class TermsInForce:
    """Each referrer's terms at any time: their own, or else the house's."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._house = reader, terms_timeline(reader)
        self._own: dict[str, Timeline[Terms | None]] | None = None

    async def at(self, referrer: str, time: int) -> Terms | None:
        if self._own is None:
            # Few have any, so one query spares two for each referrer in a batch.
            rows = await self._reader.rows("SELECT DISTINCT player FROM referrer_terms")
            self._own = {row[0]: Timeline(self._reader, _terms, _OF_PLAYER, row[0]) for row in rows}
        own = await self._own[referrer].at(time) if referrer in self._own else None
        return own or await self._house.at(time)


async def set_own_terms(
    house: House, player: str, basis: CommissionBasis | None, share: int | None
) -> ReferrerTerms:
    """With no basis and no share, the house's terms hold again."""
    async with house.transaction(COUNTING_LOCK) as transaction:
        await find_player(transaction, player)
        now, newest = house.clock(), await _row_in_force(transaction, player, END_OF_TIME_MS)
        if _basis_and_share(newest) == (basis, share):
            return _view(newest) if newest else _data(player, None, None, 0)
        start = await earliest_start(transaction, max(now + 1, newest["starts"] if newest else 0))
        return _add(transaction, player, basis, share, start, now)


async def restore_own_terms(
    transaction: Transaction,
    player: str,
    basis: CommissionBasis | None,
    share: int | None,
    start: int,
    now: int,
) -> None:
    """Sets terms that a restore lost. Does nothing if they held at `start` already."""
    if _basis_and_share(await _row_in_force(transaction, player, start)) != (basis, share):
        _add(transaction, player, basis, share, await earliest_start(transaction, start), now)


async def referrers_page(reader: Reader, player: str | None, page: Page) -> Referrers:
    select, arguments = matching("referrer_terms", player=player or None)
    rows, following = await newest_first(reader, f"{select} AND {_STILL_HOLDS}", *arguments, page=page)
    return {"referrers": [_view(row) for row in rows], "next": following}


async def _row_in_force(reader: Reader, player: str, time: int) -> Row | None:
    return await Timeline(reader, lambda row: row, _OF_PLAYER, player).at(time)


def _add(
    transaction: Transaction,
    player: str,
    basis: CommissionBasis | None,
    share: int | None,
    start: int,
    now: int,
) -> ReferrerTerms:
    data = _data(player, basis, share, start)
    transaction.insert(
        "referrer_terms",
        player=player,
        basis=basis and basis.value,
        share=data["share"],
        starts=start,
        time=now,
    )
    OWN_TERMS_SET.record(transaction, now, data)
    return data


def _terms(row: Row) -> Terms | None:
    return None if row["share"] is None else Terms.from_row(row)


def _basis_and_share(row: Row | None) -> tuple[CommissionBasis | None, int | None]:
    if row is None or row["share"] is None:
        return None, None
    return CommissionBasis(row["basis"]), load_amount(row["share"])


def _data(player: str, basis: CommissionBasis | None, share: int | None, start: int) -> ReferrerTerms:
    text = None if share is None else format_amount(share)
    return {"player": player, "basis": basis, "share": text, "from": format_time(start)}


def _view(row: Row) -> ReferrerTerms:
    basis, share = _basis_and_share(row)
    return _data(row["player"], basis, share, row["starts"])
