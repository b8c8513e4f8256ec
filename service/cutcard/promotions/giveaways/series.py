"""A giveaway: a prize table that is drawn for each UTC day, and the opening of its days ahead of time."""

import secrets
from dataclasses import dataclass
from typing import Self

import orjson

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.identifiers import new_id
from cutcard.base.money import load_amount
from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.promotions.giveaways.draws import GIVEAWAY, Signer
from cutcard.promotions.giveaways.seeds import encrypt_seed
from cutcard.promotions.periods import Period, open_period
from cutcard.promotions.prizes import require_payable
from cutcard.promotions.progress import COUNTING_LOCK, earliest_start
from cutcard.store.base import Reader, Row, Transaction
from cutcard.store.paging import Page, newest_first
from cutcard.store.references import resolve_reference
from cutcard_verify.draws import beacon
from cutcard_verify.protocol.encoding import Json, format_amount, format_time, hash_text
from cutcard_verify.protocol.statements import DRAW_OPENING

MOST_ACTIVE = 10
OPENED_AHEAD_MS = 12 * HOUR_MS
_MOST_DAYS_AHEAD = 3650
_ACTIVE = "FROM giveaways WHERE state = 'active'"


@dataclass(frozen=True, slots=True)
class GiveawayPlan:
    name: str
    start: int | None
    """None for at once."""
    currency: str
    prizes: tuple[int, ...]
    has_beacon: bool

    def prize_texts(self) -> list[str]:
        return [format_amount(prize) for prize in self.prizes]


@dataclass(frozen=True, slots=True)
class Giveaway:
    id: str
    plan: GiveawayPlan
    state: str = "active"

    @classmethod
    def from_row(cls, row: Row) -> Self:
        prizes = tuple(map(load_amount, orjson.loads(row["prizes"])))
        plan = GiveawayPlan(row["name"], row["asked_start"], row["currency"], prizes, bool(row["beacon"]))
        return cls(row["id"], plan, row["state"])

    def facts(self) -> Json:
        plan = self.plan
        prizes = plan.prize_texts()
        return {"name": plan.name, "currency": plan.currency, "prizes": prizes, "beacon": plan.has_beacon}

    def view(self) -> Json:
        return {"id": self.id, **self.facts(), "state": self.state}


_DEMO_PRIZES = tuple(map(load_amount, ("250", "100", "50")))


async def create_giveaway(house: House, plan: GiveawayPlan, reference: str) -> Giveaway:
    require_payable(plan.prizes, plan.currency)
    async with house.transaction(COUNTING_LOCK) as transaction:
        reference = await resolve_reference(transaction, "giveaways", reference)
        row = await transaction.row("SELECT * FROM giveaways WHERE reference = ?", reference)
        if row is None:
            return await _add_giveaway(house, transaction, plan, reference)
        if Giveaway.from_row(row).plan != plan:
            raise RefusedError(Code.CONFLICT, "reference: it already names another giveaway.", "reference")
        return Giveaway.from_row(row)


async def keep_demo_giveaway(house: House, has_beacon: bool) -> None:
    if await house.store.row(f"SELECT 1 {_ACTIVE}"):
        return
    async with house.transaction(COUNTING_LOCK) as transaction:
        if not await transaction.row(f"SELECT 1 {_ACTIVE}") and not (await read_state(transaction)).frozen:
            plan = GiveawayPlan("Daily giveaway", None, "USDT", _DEMO_PRIZES, has_beacon)
            await _add_giveaway(house, transaction, plan, None)


async def open_coming_days(house: House) -> None:
    due = f"SELECT * {_ACTIVE} AND opened_until <= ?"
    if not await house.store.row(due, house.clock() + OPENED_AHEAD_MS):
        return
    async with house.transaction(COUNTING_LOCK) as transaction:
        if not (await read_state(transaction)).frozen:
            for row in await transaction.rows(due, house.clock() + OPENED_AHEAD_MS):
                await _open_day(house, transaction, Giveaway.from_row(row), row["opened_until"])


async def find_giveaway(reader: Reader, giveaway_id: str) -> Giveaway:
    row = await reader.row("SELECT * FROM giveaways WHERE id = ?", giveaway_id)
    if row is None:
        raise RefusedError(Code.NOT_FOUND, "There is no such giveaway. GET /v1/giveaways lists them.")
    return Giveaway.from_row(row)


async def giveaways_page(reader: Reader, page: Page) -> Json:
    select = "SELECT * FROM giveaways WHERE 1 = 1"
    rows, following = await newest_first(reader, select, page=page)
    return {"giveaways": [Giveaway.from_row(row).view() for row in rows], "next": following}


async def _add_giveaway(
    house: House, transaction: Transaction, plan: GiveawayPlan, reference: str | None
) -> Giveaway:
    (await read_state(transaction)).require_unfrozen()
    now, giveaway = house.clock(), Giveaway(new_id("gvw"), plan)
    if plan.start is not None and not now < plan.start <= now + _MOST_DAYS_AHEAD * DAY_MS:
        detail = f"start: it must be in the future, by at most {_MOST_DAYS_AHEAD} days, or be left out."
        raise RefusedError(Code.INVALID_REQUEST, detail, "start")
    if await transaction.value(f"SELECT COUNT(*) {_ACTIVE}") >= MOST_ACTIVE:
        raise RefusedError(Code.CONFLICT, f"At most {MOST_ACTIVE} giveaways are active at once.")
    transaction.write(
        "INSERT INTO giveaways (id, name, currency, prizes, beacon, reference, asked_start, opened_until, "
        "state) VALUES (?, ?, ?, ?, ?, ?, ?, 0, 'active')",
        *(giveaway.id, plan.name, plan.currency, orjson.dumps(plan.prize_texts()).decode()),
        *(int(plan.has_beacon), reference, plan.start),
    )
    record_event(transaction, "giveaway.created", now, {"giveaway": giveaway.id, **giveaway.facts()})
    await _open_day(house, transaction, giveaway, plan.start or now)
    return giveaway


async def _open_day(house: House, transaction: Transaction, giveaway: Giveaway, wanted: int) -> None:
    """A day that should already have begun starts just after its signature, and is that much shorter."""
    state, now, plan = await read_state(transaction), house.clock(), giveaway.plan
    start = await earliest_start(transaction, max(wanted, now + 1))
    day = Period(new_id("draw"), GIVEAWAY, start, (start // DAY_MS + 1) * DAY_MS)
    await open_period(transaction, day)
    seed, signer = secrets.token_hex(32), Signer(house, state, day.id, now)
    named = {"chain": beacon.CHAIN, "round": beacon.first_round_from(day.end + beacon.NOTICE_MS)}
    terms = {"start": format_time(start), "end": format_time(day.end), "seed_hash": hash_text(seed)}
    opening = signer.statement(
        DRAW_OPENING,
        **terms,
        currency=plan.currency,
        prizes=plan.prize_texts(),
        beacon=named if plan.has_beacon else None,
    )
    secret = encrypt_seed(house.keys.deck_key(state.deck_key), day.id, seed)
    transaction.write(
        "INSERT INTO draws (id, giveaway, stage, deck_key, secret, opening) VALUES (?, ?, 'open', ?, ?, ?)",
        *(day.id, giveaway.id, state.deck_key, secret, signer.signed(opening)),
    )
    transaction.write("UPDATE giveaways SET opened_until = ? WHERE id = ?", day.end, giveaway.id)
    record_event(transaction, "draw.opened", now, {"draw": day.id, "giveaway": giveaway.id, **terms})
