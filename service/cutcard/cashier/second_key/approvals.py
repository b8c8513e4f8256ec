"""What one key has asked for, and waits for another to repeat.

Nothing marks a first approval as done. It stops waiting once its withdrawal is no longer pending, or its
reference has been credited, whether by the second key, by a player or by a replay.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TimeText, about
from cutcard.base.identifiers import new_id
from cutcard.base.money import load_amount
from cutcard.cashier.second_key.amounts import needs_second_key
from cutcard.cashier.second_key.events import DISMISSED, REQUESTED, ActKind, ApprovalFacts
from cutcard.house.house import House
from cutcard.house.state import require_in_service
from cutcard.players.api_keys.keys import ROOT_OPERATOR, operator_key_names
from cutcard.store.base import Reader, Row, Transaction, from_columns
from cutcard_verify.protocol.encoding import Json, format_amount, format_time

_WAITING = """SELECT * FROM first_approvals WHERE dismissed = 0 AND CASE kind
    WHEN 'withdrawal' THEN (SELECT state FROM withdrawals WHERE id = subject) = 'pending'
    WHEN 'deposit' THEN NOT EXISTS (SELECT 1 FROM deposits WHERE reference = subject)
    ELSE NOT EXISTS (SELECT 1 FROM adjustments WHERE reference = subject)
END"""


class WaitingAct(ApprovalFacts):
    """Nothing is approved or credited until a different key sends the same request."""

    id: str
    state: Literal["waiting", "dismissed"]
    detail: Annotated[str, about("Says so, in words for a person.")]
    first_key_name: str | None
    time: TimeText


@dataclass(frozen=True)
class Act:
    """What both keys must ask for."""

    kind: ActKind
    subject: str
    player: str
    currency: str
    amount: int
    """Negative for a debit, which one key always passes."""
    reason: str | None = None


@dataclass(frozen=True)
class FirstApproval:
    id: str
    act: Act
    first_key: str
    time: int
    dismissed: bool = False

    @classmethod
    def from_row(cls, row: Row) -> Self:
        act = from_columns(Act, row, amount=load_amount(row["amount"]))
        return from_columns(cls, row, act=act, dismissed=bool(row["dismissed"]))

    def facts(self) -> ApprovalFacts:
        return {
            "kind": self.act.kind,
            "subject": self.act.subject,
            "player": self.act.player,
            "currency": self.act.currency,
            "amount": format_amount(self.act.amount),
            "reason": self.act.reason,
            "first_key": self.first_key,
        }

    def view(self, key_names: dict[str, str | None]) -> WaitingAct:
        undone = "approved" if self.act.kind == "withdrawal" else "credited"
        outlook = "was dismissed" if self.dismissed else "waits for a different key to send the same request"
        return {
            "id": self.id,
            "state": "dismissed" if self.dismissed else "waiting",
            "detail": f"Not {undone}: this {self.act.kind} {outlook}.",
            **self.facts(),
            "first_key_name": key_names.get(self.first_key),
            "time": format_time(self.time),
        }


async def wait_for_second_key(house: House, transaction: Transaction, act: Act) -> FirstApproval | None:
    """None where the act may go ahead. The caller holds the locks on its player and its subject."""
    first = await find_waiting(transaction, act)
    if first and first.act != act:
        detail = f"reference: it names another {act.kind}, which waits for a second key as {first.id}."
        raise RefusedError(Code.CONFLICT, detail, "reference")
    if not await needs_second_key(transaction, act.currency, act.amount):
        return None
    key = house.act.actor if house.act else ROOT_OPERATOR.key_id
    if first and await _is_live(transaction, first.first_key):
        return first if first.first_key == key else None
    if first:
        # A key that was revoked may have been stolen, so its word no longer counts.
        mark_dismissed(transaction, first, house.clock())
    new = FirstApproval(new_id("apr"), act, key, house.clock())
    record_approval(transaction, new)
    return new


async def find_waiting(reader: Reader, act: Act) -> FirstApproval | None:
    row = await reader.row(f"{_WAITING} AND kind = ? AND subject = ?", act.kind, act.subject)
    return FirstApproval.from_row(row) if row else None


async def waiting_acts(reader: Reader) -> list[WaitingAct]:
    """Oldest first."""
    names = await operator_key_names(reader)
    return [FirstApproval.from_row(row).view(names) for row in await reader.rows(f"{_WAITING} ORDER BY seq")]


async def dismiss(house: House, approval_id: str) -> FirstApproval:
    player = (await _find(house.store, approval_id)).act.player
    async with house.transaction(player) as transaction:
        await require_in_service(transaction)
        approval = await _find(transaction, approval_id)
        if not approval.dismissed:
            if approval != await find_waiting(transaction, approval.act):
                raise RefusedError(
                    Code.CONFLICT, f"This {approval.act.kind} no longer waits for a second key."
                )
            mark_dismissed(transaction, approval, house.clock())
        return replace(approval, dismissed=True)


def record_approval(transaction: Transaction, new: FirstApproval) -> None:
    row: Json = {"id": new.id, **new.facts(), "time": new.time}
    transaction.insert("first_approvals", **row)
    REQUESTED.record(transaction, new.time, {"approval": new.id, **new.facts()})


def mark_dismissed(transaction: Transaction, approval: FirstApproval, now: int) -> None:
    transaction.update("first_approvals", approval.id, dismissed=1)
    DISMISSED.record(transaction, now, {"approval": approval.id, **approval.facts()})


async def _find(reader: Reader, approval_id: str) -> FirstApproval:
    row = await reader.row("SELECT * FROM first_approvals WHERE id = ?", approval_id)
    if row is None:
        raise RefusedError(Code.NOT_FOUND, "Nothing with that id has waited for a second key.")
    return FirstApproval.from_row(row)


async def _is_live(reader: Reader, key: str) -> bool:
    query = "SELECT 1 FROM api_keys WHERE id = ? AND revoked IS NULL"
    return key == ROOT_OPERATOR.key_id or await reader.row(query, key) is not None
