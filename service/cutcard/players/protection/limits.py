"""A limit, and how it changes: tighter at once, looser only after a wait.

A loosening is kept beside the limit and applied by whoever reads it, so no background work has to run.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from cutcard.base.clock import DAY_MS
from cutcard.base.money import load_amount
from cutcard.events.record import record_event
from cutcard.players.player import mark_protected
from cutcard.store.base import Reader, Row, Transaction
from cutcard_verify.protocol.encoding import Json, format_amount, format_time

LOOSENING_WAIT_MS = DAY_MS
PLAY_KINDS = ("wager", "loss")
PACE = "pace"


class LimitName(NamedTuple):
    player: str
    set_by: str
    """`player` or `operator`."""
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
        if wanted is not None and not self.name.is_looser(wanted, self.amount):
            return Limit(self.name, wanted)
        if self.loosens_at is not None and not self.name.is_looser(wanted, self.looser):
            return replace(self, looser=wanted)
        return replace(self, looser=wanted, loosens_at=now + LOOSENING_WAIT_MS)

    def view(self) -> Json:
        name = self.name
        pending = None
        if self.loosens_at is not None:
            pending = self._size(self.looser) | {"effective": format_time(self.loosens_at)}
        scope = (
            {} if name.kind == PACE else {"kind": name.kind, "period": name.period, "currency": name.currency}
        )
        return {"set_by": name.set_by, **scope, **self._size(self.amount), "pending": pending}

    def _size(self, amount: int | None) -> Json:
        return {"seconds": amount or 0} if self.name.kind == PACE else {"amount": self.name.spell(amount)}


async def limits_in_force(reader: Reader, player: str, now: int) -> list[Limit]:
    rows = await reader.rows(
        "SELECT * FROM player_limits WHERE player = ? ORDER BY set_by, kind, period, currency", player
    )
    return [limit for row in rows if (limit := Limit.from_row(row).as_of(now))]


def save_limit(transaction: Transaction, limit: Limit, now: int) -> None:
    """Its event holds the limit's whole state, so the last one for each name is enough to set it again."""
    name = limit.name
    transaction.write(
        "INSERT INTO player_limits (player, set_by, kind, period, currency, amount, looser, loosens_at) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (player, set_by, kind, period, currency) "
        "DO UPDATE SET amount = excluded.amount, looser = excluded.looser, loosens_at = excluded.loosens_at",
        *(*name, name.spell(limit.amount), name.spell(limit.looser), limit.loosens_at),
    )
    mark_protected(transaction, name.player)
    event_type = "pace.changed" if name.kind == PACE else "limit.changed"
    record_event(transaction, event_type, now, {"player": name.player, **limit.view()})
