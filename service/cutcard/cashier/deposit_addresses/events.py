"""The event of a deposit address."""

from cutcard.base.fields import TypedDict
from cutcard.events.declaring import EventType


class AssignmentData(TypedDict):
    player: str
    network: str
    address: str


ASSIGNED = EventType("deposit_address.assigned", AssignmentData, "An address became a player's, for good.")
