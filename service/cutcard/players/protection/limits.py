"""A limit, and how it changes: tighter at once, looser only after a wait.

A loosening is kept beside the limit and applied by whoever reads it, so no background work has to run.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self, cast

from cutcard.base.clock import DAY_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import load_amount, require_whole_units
from cutcard.house.house import House
from cutcard.house.state import require_in_service
from cutcard.players.player import find_player, mark_protected
from cutcard.players.protection import events
from cutcard.players.protection.counting import count_backlog
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import format_amount, format_time

LOOSENING_WAIT_MS = DAY_MS
PLAY_KINDS = ("wager", "loss")
PACE = "pace"


class LimitName(NamedTuple):
    player: str
    set_by: events.Setter
    kind: str
    period: str = ""
    currency: str = ""

    def is_looser(self, wanted: int | None, than: int | None) -> bool:
        """None is no limit, which is the loosest."""
        if wanted is None or than is None:
            return than is not None
        return wanted < than if self.kind == PACE else wanted > than

    def load(self, text: str) -> int:
        return int(text) if self.kind == PACE else load_amount(text)

    def spell(self, amount: int | None) -> str | None:
        if amount is None:
            return None
        return str(amount) if self.kind == PACE else format_amount(amount)


@dataclass(frozen=True)
class Limit:
    name: LimitName
    amount: int
    """For the pace, seconds."""
    looser: int | None = None
    loosens_at: int | None = None

    @classmethod
    def from_row(cls, row: Row) -> Self:
        name = LimitName(*(row[column] for column in LimitName._fields))
        looser = None if row["looser"] is None else name.load(row["looser"])
        return cls(name, name.load(row["amount"]), looser, row["loosens_at"])

    def as_of(self, now: int) -> "Limit | None":
        if self.loosens_at is None or now < self.loosens_at:
            return self
        return None if self.looser is None else Limit(self.name, self.looser)

    def changed_to(self, wanted: int | None, now: int) -> "Limit":
        """Tightening drops a loosening that waits. Only asking for more than that one restarts its wait."""
        if wanted is not None and not self.name.is_looser(wanted, self.amount):
            return Limit(self.name, wanted)
        if self.loosens_at is not None and not self.name.is_looser(wanted, self.looser):
            return replace(self, looser=wanted)
        return replace(self, looser=wanted, loosens_at=now + LOOSENING_WAIT_MS)

    def limit_facts(self) -> events.LimitFacts:
        pending: events.PendingLimit | None = None
        if self.loosens_at is not None:
            pending = {"amount": self.name.spell(self.looser), "effective": format_time(self.loosens_at)}
        return {
            "set_by": self.name.set_by,
            "kind": cast(events.LimitKind, self.name.kind),
            "period": cast(events.LimitPeriod, self.name.period),
            "currency": self.name.currency,
            "amount": format_amount(self.amount),
            "pending": pending,
        }

    def pace_facts(self) -> events.PaceFacts:
        pending: events.PendingPace | None = None
        if self.loosens_at is not None:
            pending = {"seconds": self.looser or 0, "effective": format_time(self.loosens_at)}
        return {"set_by": self.name.set_by, "seconds": self.amount, "pending": pending}


async def limits_in_force(reader: Reader, player: str, now: int) -> list[Limit]:
    rows = await reader.rows(
        "SELECT * FROM player_limits WHERE player = ? ORDER BY set_by, kind, period, currency", player
    )
    return [limit for row in rows if (limit := Limit.from_row(row).as_of(now))]


async def change_limit(house: House, name: LimitName, wanted: int | None, may_loosen: bool) -> None:
    """`wanted` is None to remove the limit."""
    await find_player(house.store, name.player)
    if name.currency:
        require_whole_units(wanted or 0, name.currency, "amount")
    if name.kind in PLAY_KINDS and wanted is not None:
        await count_backlog(house, name.player)
    async with house.transaction(name.player) as transaction:
        await require_in_service(transaction)
        now = house.clock()
        limits = await limits_in_force(transaction, name.player, now)
        current = next((limit for limit in limits if limit.name == name), None)
        if current is None:
            if wanted is not None:
                save_limit(transaction, Limit(name, wanted), now)
        elif name.is_looser(wanted, current.amount) and not may_loosen:
            raise RefusedError(Code.FORBIDDEN, "Loosening a limit needs a key with the scope `withdraw` too.")
        elif (changed := current.changed_to(wanted, now)) != current:
            save_limit(transaction, changed, now)


def save_limit(transaction: Transaction, limit: Limit, now: int) -> None:
    """Its event holds the limit's whole state, so the last one for each name is enough to set it again."""
    name = limit.name
    amount, looser = name.spell(limit.amount), name.spell(limit.looser)
    transaction.upsert(
        "player_limits", name._asdict(), amount=amount, looser=looser, loosens_at=limit.loosens_at
    )
    mark_protected(transaction, name.player)
    if name.kind == PACE:
        events.PACE_CHANGED.record(transaction, now, {"player": name.player, **limit.pace_facts()})
    else:
        events.LIMIT_CHANGED.record(transaction, now, {"player": name.player, **limit.limit_facts()})
