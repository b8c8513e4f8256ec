"""Records an event for each change that counting makes to a round's US dollars.

A restored store counts its replayed rounds again, and a consumer that remembers ids must not add them twice.
So the events and their ids follow from the round and the rates' history, and not from when counting got to
it: a round that came before a correction is always counted at the wrong rate, and then revalued.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cutcard.base.identifiers import derived_id
from cutcard.events.record import DerivedEvent, record_derived
from cutcard.promotions.events import ROUND_COUNTED, ROUND_REVALUED, ROUND_UNCOUNTED
from cutcard.promotions.rates.rates import rates_starting
from cutcard.promotions.turnover import Turnover
from cutcard.store.base import Row, Transaction


class Correction(NamedTuple):
    start: int
    number: int
    """Its place among the rates with that start. The two tell apart corrections that are otherwise alike."""
    wrong: str
    rate: str


class Valuations:
    def __init__(self, transaction: Transaction, now: int, left_to_backfill: range = range(0)) -> None:
        self._transaction, self._now, self._left_to_backfill = transaction, now, left_to_backfill
        self._events: list[DerivedEvent] = []
        self._histories: dict[int, Sequence[Row]] = {}

    async def add(self, turnover: Turnover, rate: Row) -> None:
        """`rate` is the row in force at the round's settlement."""
        corrections = await self._corrections_since(turnover.time, rate)
        first_rate = corrections[0].wrong if corrections else rate["rate"]
        event_type = ROUND_COUNTED if turnover.sign > 0 else ROUND_UNCOUNTED
        self._add(derived_id("evt", turnover.event), event_type, turnover, [first_rate])
        for correction in corrections:
            self.correct(turnover, correction)

    def correct(self, turnover: Turnover, correction: Correction) -> None:
        event_id = derived_id("evt", turnover.event, *correction)
        self._add(event_id, ROUND_REVALUED, turnover, [correction.wrong, correction.rate])

    async def write(self) -> None:
        if self._events:
            await record_derived(self._transaction, self._events, self._now)

    def _add(self, event_id: str, event_type: str, turnover: Turnover, rates: list[str]) -> None:
        if turnover.position not in self._left_to_backfill:
            self._events.append(DerivedEvent(event_id, event_type, turnover.position, rates))

    async def _corrections_since(self, time: int, rate: Row) -> list[Correction]:
        """Oldest first."""
        if rate["corrects"] is None:
            return []
        if rate["seq"] not in self._histories:
            rows = await rates_starting(self._transaction, rate["currency"], rate["starts"])
            self._histories[rate["seq"]] = rows
        corrections: list[Correction] = []
        for number, row in reversed(list(enumerate(self._histories[rate["seq"]]))):
            if row["corrects"] is None or row["time"] < time:
                break
            corrections.insert(0, Correction(row["starts"], number, row["wrong"], row["rate"]))
        return corrections
