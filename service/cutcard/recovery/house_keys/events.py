"""The events of the house's signing key and deck key."""

from pydantic import Field

from cutcard.base.fields import HashText
from cutcard.events.declaring import EventData
from cutcard.house.key_changes import KeyKind


class _HouseKeyData(EventData):
    kind: KeyKind
    key: str = Field(description="A signing key's fingerprint, or a deck key's id.")


class KeyPreparedData(_HouseKeyData, event_type="key.prepared"):
    """A node made a key file. Nodes that do not share its folder need a copy before the rotation."""


class KeyRotatedData(_HouseKeyData, event_type="key.rotated"):
    """Another key became active."""

    previous: str
    leaked: bool = Field(description="Whether every earlier key of this kind has lost the house's trust.")


class DeckReplacedData(EventData, event_type="deck.replaced"):
    """After a leak the house reshuffled an unplayed deck. The player's export holds its proof."""

    player: str
    table: str
    deck_hash: HashText = Field(description="Of the deck that was thrown away.")
