"""An event from the operator's copy of the feed. Nothing in it is trusted to be well formed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import read_currency, read_typed_amount, require_whole_units
from cutcard.events.record import Event
from cutcard.store.base import Transaction
from cutcard.store.references import resolve_reference

Value = TypeVar("Value")


@dataclass(slots=True)
class LostEvent(Event):
    house: str | None = None
    entries: list[dict[str, Any]] | None = None
    """Both are None where version 1.0.0 recorded the event."""

    def text(self, name: str) -> str:
        return self.read(name, read_text)

    def optional_text(self, name: str) -> str | None:
        return None if self.data.get(name) is None else self.text(name)

    def own_id(self, name: str, prefix: str) -> str:
        """One that the store will keep, and by whose prefix the audit finds it."""
        if not re.fullmatch(rf"{prefix}_[0-9a-f]{{20,24}}", self.text(name)):
            raise _malformed(name)
        return self.text(name)

    async def reference(self, transaction: Transaction, scope: str) -> str:
        return await resolve_reference(transaction, scope, self.text("reference"), is_replay=True)

    def choice(self, name: str, choices: Iterable[Value]) -> Value:
        for choice in choices:
            if choice == self.data.get(name):
                return choice
        raise _malformed(name)

    def moment(self, name: str) -> int:
        return self.read(name, read_kept_time)

    @property
    def currency(self) -> str:
        return self.read("currency", read_currency)

    def amount(self, name: str) -> int:
        if (amount := self.signed_amount(name)) >= 0:
            return amount
        raise _malformed(name)

    def rate(self, name: str) -> int:
        if rate := self.read(name, read_typed_amount):
            return rate
        raise _malformed(name)

    def signed_amount(self, name: str) -> int:
        amount = self.read(name, read_signed_amount)
        require_whole_units(amount, self.currency, name)
        return amount

    def positive_amount(self, name: str) -> int:
        if amount := self.amount(name):
            return amount
        raise _malformed(name)

    def read(self, name: str, read: Callable[[Any], Value]) -> Value:
        try:
            return read(self.data[name])
        except (AttributeError, KeyError, TypeError, ValueError):
            raise _malformed(name) from None


def read_kept_time(text: str) -> int:
    """In Unix milliseconds. A database in which the events were kept may have spelt their times anew."""
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None:
        raise ValueError("an event's time ends in its zone, such as Z for UTC")
    try:
        return (moment.astimezone(UTC) - datetime.fromtimestamp(0, UTC)) // timedelta(milliseconds=1)
    except OverflowError:
        raise ValueError("an event's time lies in the years 1 to 9999") from None


def read_signed_amount(text: str) -> int:
    return -read_typed_amount(text[1:]) if text.startswith("-") else read_typed_amount(text)


def read_text(value: str) -> str:
    if not re.fullmatch(r"[^\x00-\x1f\x7f-\x9f\ud800-\udfff]{1,500}", value):
        raise ValueError
    return value


def _malformed(name: str) -> RefusedError:
    return RefusedError(Code.INVALID_REQUEST, f"data.{name} is missing, or is not as the feed gave it.")
