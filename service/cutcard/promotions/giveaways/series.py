"""A giveaway: a prize table that is drawn for each UTC day until it ends. Days are opened ahead of time."""

import secrets
from typing import Literal

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TypedDict
from cutcard.base.identifiers import new_id
from cutcard.house import secrecy
from cutcard.house.house import House
from cutcard.house.state import read_state, require_unfrozen
from cutcard.promotions.giveaways.draws import Signer, Stage, call_off, draws_at
from cutcard.promotions.giveaways.events import (
    DRAW_OPENED,
    GIVEAWAY_CANCELLED,
    GIVEAWAY_CREATED,
    GIVEAWAY_STOPPED,
    DrawTerms,
    GiveawayTerms,
)
from cutcard.promotions.periods import MOST_DAYS_AHEAD, Period, open_period
from cutcard.promotions.prizes import dump_prize_table, load_prize_table, require_payable
from cutcard.promotions.progress import COUNTING_LOCK, earliest_start
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, newest_first
from cutcard.store.references import resolve_reference
from cutcard_verify.draws import beacon
from cutcard_verify.protocol.encoding import format_time, hash_text
from cutcard_verify.protocol.statements import DRAW_OPENING

MOST_ACTIVE = 10
OPENED_AHEAD_MS = 12 * HOUR_MS
_ACTIVE = "SELECT * FROM giveaways WHERE state = 'active'"


class Giveaway(GiveawayTerms):
    id: str
    state: Literal["active", "stopped", "cancelled"]


class Giveaways(TypedDict):
    giveaways: list[Giveaway]
    next: str | None


async def create_giveaway(house: House, terms: GiveawayTerms, start: int | None, reference: str) -> Giveaway:
    """With no `start`, it begins at once."""
    require_payable(terms)
    async with house.transaction(COUNTING_LOCK) as transaction:
        reference = await resolve_reference(transaction, "giveaways", reference)
        row = await transaction.row("SELECT * FROM giveaways WHERE reference = ?", reference)
        if row is None:
            return await add_giveaway(house, transaction, terms, start, reference)
        if (_terms(row), row["asked_start"]) != (terms, start):
            raise RefusedError(Code.CONFLICT, "reference: it already names another giveaway.", "reference")
        return _view(row)


async def end_giveaway(house: House, giveaway_id: str, *, cancels_begun_days: bool) -> Giveaway:
    # Exclusive, because we cannot lock its draws by id before we have read which they are.
    async with house.transaction(exclusive=True) as transaction:
        now, state = house.clock(), "cancelled" if cancels_begun_days else "stopped"
        if (await find_giveaway(transaction, giveaway_id))["state"] not in (state, "cancelled"):
            transaction.write("UPDATE giveaways SET state = ? WHERE id = ?", state, giveaway_id)
            event = GIVEAWAY_CANCELLED if cancels_begun_days else GIVEAWAY_STOPPED
            event.record(transaction, now, {"giveaway": giveaway_id})
        for draw in await draws_at(transaction, Stage.OPEN):
            if draw.giveaway == giveaway_id and (cancels_begun_days or now < draw.period.start):
                await call_off(house, transaction, draw)
        return await find_giveaway(transaction, giveaway_id)


async def open_coming_days(house: House) -> None:
    due = f"{_ACTIVE} AND opened_until <= ?"
    if not await house.store.row(due, house.clock() + OPENED_AHEAD_MS):
        return
    async with house.transaction(COUNTING_LOCK) as transaction:
        if not (await read_state(transaction)).frozen:
            for row in await transaction.rows(due, house.clock() + OPENED_AHEAD_MS):
                await _open_day(house, transaction, _view(row), row["opened_until"])


async def count_active(reader: Reader) -> int:
    return len(await reader.rows(_ACTIVE))


async def find_giveaway(reader: Reader, giveaway_id: str) -> Giveaway:
    row = await reader.row("SELECT * FROM giveaways WHERE id = ?", giveaway_id)
    if row is None:
        raise RefusedError(Code.NOT_FOUND, "There is no such giveaway. GET /v1/giveaways lists them.")
    return _view(row)


async def giveaways_page(reader: Reader, page: Page) -> Giveaways:
    rows, following = await newest_first(reader, "SELECT * FROM giveaways WHERE 1 = 1", page=page)
    return {"giveaways": [_view(row) for row in rows], "next": following}


def _terms(row: Row) -> GiveawayTerms:
    return {**load_prize_table(row), "beacon": bool(row["beacon"])}


def _view(row: Row) -> Giveaway:
    return {"id": row["id"], **_terms(row), "state": row["state"]}


async def add_giveaway(
    house: House, transaction: Transaction, terms: GiveawayTerms, start: int | None, reference: str | None
) -> Giveaway:
    await require_unfrozen(transaction)
    now, giveaway_id = house.clock(), new_id("gvw")
    if start is not None and not now < start <= now + MOST_DAYS_AHEAD * DAY_MS:
        detail = f"start: it must be in the future, by at most {MOST_DAYS_AHEAD} days, or be left out."
        raise RefusedError(Code.INVALID_REQUEST, detail, "start")
    if await count_active(transaction) >= MOST_ACTIVE:
        raise RefusedError(Code.CONFLICT, f"At most {MOST_ACTIVE} giveaways are active at once.")
    transaction.insert(
        "giveaways",
        id=giveaway_id,
        **dump_prize_table(terms),
        beacon=int(terms["beacon"]),
        reference=reference,
        asked_start=start,
        opened_until=0,
        state="active",
    )
    GIVEAWAY_CREATED.record(transaction, now, {"giveaway": giveaway_id, **terms})
    giveaway = await find_giveaway(transaction, giveaway_id)
    await _open_day(house, transaction, giveaway, start or now)
    return giveaway


async def _open_day(house: House, transaction: Transaction, giveaway: Giveaway, wanted: int) -> None:
    """A day that should already have begun starts just after its signature, and is that much shorter."""
    state, now = await read_state(transaction), house.clock()
    start = await earliest_start(transaction, max(wanted, now + 1))
    day = Period(new_id("draw"), "giveaway", start, (start // DAY_MS + 1) * DAY_MS)
    await open_period(transaction, day)
    seed, signer = secrets.token_hex(32), Signer(house, state, day.id, now)
    beacon_round = {"chain": beacon.CHAIN, "round": beacon.first_round_from(day.end + beacon.NOTICE_MS)}
    terms = DrawTerms(start=format_time(start), end=format_time(day.end), seed_hash=hash_text(seed))
    opening = signer.statement(
        DRAW_OPENING,
        **terms,
        currency=giveaway["currency"],
        prizes=giveaway["prizes"],
        beacon=beacon_round if giveaway["beacon"] else None,
    )
    secret = secrecy.encrypt(house.keys.deck_key(state.deck_key), seed.encode(), day.id.encode())
    insert = (
        "INSERT INTO draws (id, giveaway, stage, deck_key, secret, opening) VALUES (?, ?, 'open', ?, ?, ?)"
    )
    transaction.write(insert, day.id, giveaway["id"], state.deck_key, secret, await signer.signed(opening))
    transaction.write("UPDATE giveaways SET opened_until = ? WHERE id = ?", day.end, giveaway["id"])
    DRAW_OPENED.record(transaction, now, {"draw": day.id, "giveaway": giveaway["id"], **terms})
