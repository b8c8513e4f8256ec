"""The events of players' signing keys."""

from typing import Annotated

from cutcard.base.fields import HashText, TimeText, TypedDict, about
from cutcard.events.declaring import EventType


class KeysData(TypedDict):
    player: str
    play_key: HashText
    withdrawal_key: HashText


class RegistrationData(KeysData):
    terms: Annotated[HashText | None, about("The hash of the terms that the player accepted at sign-up.")]


class KeyChangeData(KeysData):
    change: Annotated[str, about("The change's id. The keys are the new ones.")]
    effective: TimeText


KEYS_REGISTERED = EventType(
    "signing_keys.registered", RegistrationData, "An account got its first keys, and signs from here on."
)
CHANGE_STARTED = EventType(
    "key_change.started", KeyChangeData, "An account's keys will be replaced. Its withdrawals wait."
)
CHANGE_STOPPED = EventType(
    "key_change.stopped", KeyChangeData, "The old key or the operator stopped a change of keys."
)
CHANGE_COMPLETED = EventType(
    "key_change.completed", KeyChangeData, "An account's keys were replaced, and its API keys revoked."
)
