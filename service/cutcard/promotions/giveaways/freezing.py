"""Turns a day that is over into its signed ticket list.

A list may be long, and on SQLite a transaction holds up every bet. So entries and pages are stored a few at
a time, as a draft. One short transaction then signs the list, which names the pages and makes them count.
Any step can be cut short, or be run by two nodes at once.
"""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from cutcard.base.clock import MINUTE_MS
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.promotions.closing import close_period
from cutcard.promotions.giveaways.draws import Signer, Stage, StoredDraw, call_off, draws_at, find_draw
from cutcard.promotions.giveaways.events import DRAW_FROZEN, ListTotals
from cutcard.promotions.periods import PeriodState, pseudonym
from cutcard.promotions.progress import COUNTING_LOCK
from cutcard.promotions.unrounded import from_sortable
from cutcard.store.base import Reader
from cutcard_verify.draws import beacon
from cutcard_verify.draws.tickets import MOST_PAGE_ENTRIES, Entries, format_tickets, total_shares
from cutcard_verify.protocol.encoding import Json, digest
from cutcard_verify.protocol.statements import DRAW_LIST, DRAW_PAGE

LEAST_NOTICE_MS = 30 * MINUTE_MS
"""A list that would leave players less time than this to save it is late."""
_COPIED_AT_ONCE = 500
_NEXT_TOTALS = "SELECT player, usd FROM period_totals WHERE period = ? AND player > ? ORDER BY player LIMIT ?"
_ADD_PAGE = (
    "INSERT INTO draw_pages (draw, digest, tickets, signed) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
)


@dataclass(slots=True)
class _Draft:
    signer: Signer
    left_out: set[str]
    pages: list[str] = field(default_factory=list)
    entrants: int = 0
    shares: int = 0


async def freeze_ended_draws(house: House) -> None:
    for draw in await draws_at(house.store, Stage.OPEN):
        if draw.period.end <= house.clock() and await _close(house, draw):
            while await _copy_entries(house, draw.id):
                pass
            await _freeze(house, await _draft_pages(house, draw.id))
            await _drop_unlisted_pages(house, draw.id)


async def _close(house: House, draw: StoredDraw) -> bool:
    """Returns True if the day's totals are final, and its list is still to be made."""
    state = await read_state(house.store)
    if state.frozen:
        return False
    if draw.may_have_lost_its_list(state):
        async with house.transaction(COUNTING_LOCK, draw.id) as transaction:
            if (await find_draw(transaction, draw.id)).stage is Stage.OPEN:
                await call_off(house, transaction, draw)
        return False
    return draw.period.state is PeriodState.CLOSED or await close_period(house, draw.id)


async def _copy_entries(house: House, draw_id: str) -> bool:
    """Copies the next few players' totals into the draw's entries. Returns False once all are copied."""
    async with house.transaction(draw_id) as transaction:
        after = await transaction.value("SELECT copied_through FROM draws WHERE id = ?", draw_id)
        rows = await transaction.rows(_NEXT_TOTALS, draw_id, after, _COPIED_AT_ONCE)
        if not rows:
            return False
        tickets = {row["player"]: format_tickets(from_sortable(row["usd"])) for row in rows}
        await transaction.write_many(
            "INSERT INTO draw_entries (draw, pseudonym, player, tickets) VALUES (?, ?, ?, ?)",
            [(draw_id, pseudonym(draw_id, who), who, held) for who, held in tickets.items() if held != "0"],
        )
        transaction.write("UPDATE draws SET copied_through = ? WHERE id = ?", rows[-1]["player"], draw_id)
    return True


async def _excluded_entrants(house: House, draw_id: str) -> set[str]:
    """The pseudonyms of those for whom `is_excluded` holds, in one query instead of one for each entrant."""
    async with house.store.snapshot() as snapshot:
        rows = await snapshot.rows(
            "SELECT pseudonym FROM draw_entries JOIN players ON players.id = draw_entries.player "
            "WHERE draw = ? AND (state = 'closed' "
            "OR EXISTS (SELECT 1 FROM exclusions WHERE exclusions.player = players.id AND until > ?))",
            draw_id,
            house.clock(),
        )
    return {row["pseudonym"] for row in rows}


async def _pages(reader: Reader, draw_id: str, left_out: set[str]) -> AsyncIterator[Entries]:
    select = "SELECT * FROM draw_entries WHERE draw = ? AND pseudonym > ? ORDER BY pseudonym LIMIT ?"
    after = ""
    while rows := await reader.rows(select, draw_id, after, MOST_PAGE_ENTRIES):
        after = rows[-1]["pseudonym"]
        entries = [(row["pseudonym"], row["tickets"]) for row in rows if row["pseudonym"] not in left_out]
        if entries:
            yield entries


async def _draft_pages(house: House, draw_id: str) -> _Draft:
    signer = Signer(house, await read_state(house.store), draw_id, house.clock())
    draft = _Draft(signer, await _excluded_entrants(house, draw_id))
    async for entries in _pages(house.store, draw_id, draft.left_out):
        page, shares = signer.statement(DRAW_PAGE, entries=entries), total_shares(entries)
        signed = await signer.signed(page)
        draft.pages.append(digest(page))
        draft.entrants += len(entries)
        draft.shares += shares
        async with house.transaction(draw_id) as transaction:
            transaction.write(_ADD_PAGE, draw_id, draft.pages[-1], format_tickets(shares), signed)
    return draft


async def _freeze(house: House, draft: _Draft) -> None:
    """Does nothing where the draft is out of date. The next run makes another."""
    draw_id = draft.signer.draw
    if await _excluded_entrants(house, draw_id) != draft.left_out:
        return
    async with house.transaction(draw_id) as transaction:
        draw, state, now = await find_draw(transaction, draw_id), await read_state(transaction), house.clock()
        is_current = state == draft.signer.state and now >= draw.period.end
        is_held_back = state.frozen or draw.may_have_lost_its_list(state)
        if draw.stage is not Stage.OPEN or not is_current or is_held_back:
            return
        signer = Signer(house, state, draw_id, now)
        totals: ListTotals = {
            "entrants": draft.entrants,
            "tickets": format_tickets(draft.shares),
            "beacon_round": _round_for_list(draw.opening, now),
        }
        listing = signer.statement(DRAW_LIST, opening=digest(draw.opening), pages=draft.pages, **totals)
        update = "UPDATE draws SET stage = 'frozen', list = ? WHERE id = ?"
        transaction.write(update, await signer.signed(listing), draw_id)
        await transaction.write_many(
            "DELETE FROM draw_entries WHERE draw = ? AND pseudonym = ?",
            [(draw_id, name) for name in draft.left_out],
        )
        DRAW_FROZEN.record(transaction, now, {"draw": draw_id, "giveaway": draw.giveaway, **totals})


def _round_for_list(opening: Json, now: int) -> int | None:
    if opening["beacon"] is None:
        return None
    named: int = opening["beacon"]["round"]
    is_in_time = now + LEAST_NOTICE_MS <= beacon.round_time(named)
    return named if is_in_time else beacon.first_round_from(now + beacon.NOTICE_MS)


async def _drop_unlisted_pages(house: House, draw_id: str) -> None:
    """Such pages come from a draft that was cut short, or that another node's draft beat."""
    draw = await find_draw(house.store, draw_id)
    if draw.stage is Stage.OPEN:
        return
    stored = await house.store.rows("SELECT digest FROM draw_pages WHERE draw = ?", draw_id)
    for unlisted in {row["digest"] for row in stored}.difference(draw.listing.get("pages", ())):
        async with house.transaction(draw_id) as transaction:
            transaction.write("DELETE FROM draw_pages WHERE draw = ? AND digest = ?", draw_id, unlisted)
