"""The events of the house's signing key and deck key."""

from typing import Annotated

from cutcard.base.fields import HashText, TypedDict, about
from cutcard.events.declaring import EventType
from cutcard.house.key_changes import KeyKind


class HouseKeyData(TypedDict):
    kind: KeyKind
    key: Annotated[str, about("A signing key's fingerprint, or a deck key's id.")]


class KeyRotatedData(HouseKeyData):
    previous: str
    leaked: Annotated[bool, about("Whether every earlier key of this kind has lost the house's trust.")]


class DeckReplacedData(TypedDict):
    """After a leak the house reshuffled an unplayed deck. The player's export holds its proof."""

    player: str
    table: str
    deck_hash: Annotated[HashText, about("Of the deck that was thrown away.")]


KEY_PREPARED = EventType(
    "key.prepared",
    HouseKeyData,
    "A node made a key file. Nodes that do not share its folder need a copy before the rotation.",
)
KEY_ROTATED = EventType("key.rotated", KeyRotatedData, "Another key became active.")
DECK_REPLACED = EventType("deck.replaced", DeckReplacedData)
