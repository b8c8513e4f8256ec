"""Reads the feed's settlements and reversals, which are all that counting counts."""

from dataclasses import dataclass
from typing import Self

import orjson

from cutcard.base.money import load_amount
from cutcard.store.base import Reader, Row
from cutcard_verify.protocol.encoding import parse_time


@dataclass(slots=True)
class Turnover:
    event: str
    time: int
    position: int
    sign: int
    """1 for a settlement. -1 for a reversal, whose further members are those of the round it reverses."""
    settled: int
    player: str
    referrer: str | None
    table: str
    currency: str
    staked: int
    returned: int
    counted: int
    theoretical_win: int

    @classmethod
    def from_event(cls, event: Row) -> Self:
        data = orjson.loads(event["data"])
        is_settlement = event["type"] == "round.settled"
        return cls(
            event["id"],
            event["time"],
            event["position"],
            1 if is_settlement else -1,
            event["time"] if is_settlement else parse_time(data["settled"]),
            data["player"],
            data["referrer"],
            data["table"],
            data["currency"],
            load_amount(data["staked"]),
            load_amount(data["returned"]),
            load_amount(data["counted"]),
            load_amount(data["theoretical_win"]),
        )


async def read_turnover(reader: Reader, first_position: int, last_position: int) -> list[Turnover]:
    """The settlements and reversals in a stretch of the feed."""
    select = (
        "SELECT id, position, type, time, data FROM events WHERE position BETWEEN ? AND ? "
        "AND type IN ('round.settled', 'round.reversed') ORDER BY position"
    )
    return [Turnover.from_event(event) for event in await reader.rows(select, first_position, last_position)]
