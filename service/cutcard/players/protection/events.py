"""The events of player protection. Each holds all that is needed to set the same thing again."""

from typing import Literal

from cutcard.base.fields import TimeText
from cutcard.events.declaring import EventData
from cutcard.players.protection.shapes import LimitFacts, PaceFacts, Setter


class LimitChangedData(EventData, LimitFacts, event_type="limit.changed"):
    """A limit was set or tightened, or its loosening was asked for. No event marks the end of the wait."""

    player: str


class PaceChangedData(EventData, PaceFacts, event_type="pace.changed"):
    """The least time between a player's rounds was set, or its loosening was asked for."""

    player: str


class ExclusionStartedData(EventData, event_type="exclusion.started"):
    """A cool-off or a self-exclusion began, or was lengthened."""

    player: str
    kind: Literal["cool_off", "self_exclusion"]
    until: TimeText
    set_by: Setter
