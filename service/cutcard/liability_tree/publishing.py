"""Stores the day's tree in small writes, and signs its root once it is whole.

A build holds a lease, which each write checks and renews. So one node builds at a time, another takes over
from one that was killed, and a build that has lost its lease can neither write nor sign.
"""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass

import orjson

from cutcard.base.clock import MINUTE_MS
from cutcard.base.logs import log
from cutcard.base.money import CURRENCIES
from cutcard.base.settings import Settings
from cutcard.cashier.liabilities.cover import read_cover
from cutcard.cashier.wallets.reports import last_reports
from cutcard.house.house import House
from cutcard.house.signer import Signed, sign
from cutcard.house.state import read_state
from cutcard.liability_tree.builder import build_apart
from cutcard.liability_tree.building import Part
from cutcard.liability_tree.roots import newest_root
from cutcard.liability_tree.shapes import ReportedHoldings, RootStatement, TreeTop
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import digest, format_time
from cutcard_verify.protocol.statements import LIABILITIES

Builder = Callable[[Settings, str, str], AsyncGenerator[Part]]
LEASE_MS = 2 * MINUTE_MS
# Between writes. On SQLite, a process that waits for the file tries again every 2 ms.
WRITE_PAUSE_S = 0.005
_LOCK = "liability-tree"
_ADD_PLAYER = (
    "INSERT INTO liability_players (tree, player, number, head, seed, leaves) VALUES (?, ?, ?, ?, ?, ?)"
)
_ADD_PAGE = "INSERT INTO liability_pages (tree, currency, tier, number, nodes) VALUES (?, ?, ?, ?, ?)"


@dataclass(frozen=True)
class _Lease:
    tree: int
    epoch: int
    time: int
    """The root's. The snapshot follows it by less than `LEASE_MS`, or else the first write finds it over."""


def day_of(time: int) -> str:
    return format_time(time).partition("T")[0]


async def publish_root(house: House, builder: Builder = build_apart) -> Signed[RootStatement] | None:
    """Gives None where the day has its root, the house is frozen, or the build is another's."""
    lease = await _take_lease(house)
    if lease is None:
        return None
    wallets = await _reported_holdings(house, lease.time)
    root = None
    async with aclosing(builder(house.settings, house.id, day_of(lease.time))) as parts:
        while root is None:
            await asyncio.sleep(WRITE_PAUSE_S)
            part = await anext(parts)
            async with house.transaction(_LOCK) as transaction:
                if not await _renew(transaction, lease, house.clock()):
                    log.warning("liabilities.lease_lost", day=day_of(lease.time))
                    return None
                await transaction.write_many(_ADD_PLAYER, [(lease.tree, *row) for row in part.players])
                await transaction.write_many(_ADD_PAGE, [(lease.tree, *page) for page in part.pages])
                if part.tops is not None:
                    root = await _add_root(house, transaction, lease, part.tops, wallets)
    log.info("liabilities.published", day=day_of(lease.time), duration_ms=house.clock() - lease.time)
    return root


async def _take_lease(house: House) -> _Lease | None:
    if not await _is_due(house.store, house.clock()):
        return None
    async with house.transaction(_LOCK) as transaction:
        now = house.clock()
        if not await _is_due(transaction, now):
            return None
        epoch = (await read_state(transaction)).epoch
        tree = 1 + (await transaction.value("SELECT tree FROM liability_build") or 0)
        transaction.upsert(
            "liability_build", {"only_row": 1}, tree=tree, epoch=epoch, leased_until=now + LEASE_MS
        )
        return _Lease(tree, epoch, now)


async def _is_due(reader: Reader, now: int) -> bool:
    """A frozen house waits, since it does not yet know what it owes."""
    state = await read_state(reader)
    has_root = "SELECT 1 FROM liability_roots WHERE day >= ?"
    is_leased = "SELECT 1 FROM liability_build WHERE epoch = ? AND leased_until > ?"
    return not (
        state.frozen
        or await reader.row(has_root, day_of(now))
        or await reader.row(is_leased, state.epoch, now)
    )


async def _renew(transaction: Transaction, lease: _Lease, now: int) -> bool:
    if (await read_state(transaction)).epoch != lease.epoch:
        return False
    renew = "UPDATE liability_build SET leased_until = ? WHERE tree = ? AND leased_until > ? RETURNING tree"
    return await transaction.row(renew, now + LEASE_MS, lease.tree, now) is not None


async def _reported_holdings(house: House, now: int) -> dict[str, ReportedHoldings]:
    async with house.store.snapshot() as snapshot:
        covers = await read_cover(snapshot, dict.fromkeys(CURRENCIES, 0), now)
        reports = (await last_reports(snapshot, now)).values()
    return {
        currency: {
            "holdings": cover["holdings"],
            "time": min(report["time"] for report in reports if currency in report["currencies"]),
        }
        for currency, cover in covers.items()
    }


async def _add_root(
    house: House,
    transaction: Transaction,
    lease: _Lease,
    tops: dict[str, TreeTop],
    wallets: dict[str, ReportedHoldings],
) -> Signed[RootStatement]:
    last = await newest_root(transaction)
    statement: RootStatement = {
        "type": LIABILITIES,
        "key": (await read_state(transaction)).signing_key,
        "time": format_time(lease.time),
        "house": house.id,
        "epoch": format_time(lease.epoch),
        "day": day_of(lease.time),
        "number": last.signed["statement"]["number"] + 1 if last else 1,
        "previous": digest(last.signed["statement"]) if last else None,
        "currencies": tops,
    }
    root = await sign(house.keys, statement)
    transaction.insert(
        "liability_roots",
        number=statement["number"],
        day=statement["day"],
        tree=lease.tree,
        signed=orjson.dumps(root).decode(),
        wallets=orjson.dumps(wallets or None).decode(),
    )
    transaction.write("UPDATE liability_build SET leased_until = 0")
    return root
