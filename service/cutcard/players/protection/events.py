"""The events of player protection. Each holds all that is needed to set the same thing again."""

from typing import Annotated, Literal

from cutcard.base.fields import AmountText, Currency, TimeText, TypedDict, about
from cutcard.events.declaring import EventType

LimitKind = Literal["wager", "loss", "deposit"]
LimitPeriod = Literal["day", "week", "month"]
Setter = Literal["player", "operator"]
ExclusionKind = Literal["cool_off", "self_exclusion"]


class PendingLimit(TypedDict):
    amount: Annotated[AmountText | None, about("Null where the limit is being removed.")]
    effective: TimeText


class LimitFacts(TypedDict):
    set_by: Setter
    kind: LimitKind
    period: LimitPeriod
    currency: Currency
    amount: AmountText
    pending: Annotated[PendingLimit | None, about("A loosening that is waiting.")]


class PendingPace(TypedDict):
    seconds: int
    effective: TimeText


class PaceFacts(TypedDict):
    set_by: Setter
    seconds: int
    pending: Annotated[PendingPace | None, about("A loosening that is waiting.")]


class LimitData(LimitFacts):
    """A limit was set or tightened, or its loosening was asked for. No event marks the end of the wait."""

    player: str


class PaceData(PaceFacts):
    """The least time between a player's rounds was set, or its loosening was asked for."""

    player: str


class ExclusionData(TypedDict):
    """A cool-off or a self-exclusion began, or was lengthened."""

    player: str
    kind: ExclusionKind
    until: TimeText
    set_by: Setter


LIMIT_CHANGED = EventType("limit.changed", LimitData)
PACE_CHANGED = EventType("pace.changed", PaceData)
EXCLUSION_STARTED = EventType("exclusion.started", ExclusionData)
