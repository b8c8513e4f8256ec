"""The models of whole events, and of a choice of types, made from what the subjects declare."""

import operator
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, WithJsonSchema, create_model

from cutcard.base.fields import SignedAmountText, TimeText
from cutcard.events.declaring import declared_types, schema_name
from cutcard.events.record import EVENT_VERSION
from cutcard.ledger.entries import Account, Cause

MOST_TYPES = 100


class EventEntry(BaseModel):
    """A ledger entry of the player, and in the currency, that the event's data names."""

    number: int = Field(description="Its place among the player's entries, from 1 with no gaps.")
    cause: Cause
    subject: str
    legs: dict[Account, SignedAmountText] = Field(description="The change to each account. They sum to zero.")


class Event(BaseModel):
    """Any event. New types and members may appear, so a client must accept this too."""

    id: str = Field(description="The same wherever and however often the event is delivered.")
    type: str
    version: int
    time: TimeText
    house: str
    epoch: TimeText = Field(
        description="Of the store when it recorded the event. A restore starts a new one."
    )
    data: dict[str, Any]
    entries: list[EventEntry] | None = Field(description="Null where version 1.0.0 recorded the event.")


def _exactly(value: object) -> Any:
    return Literal[value]


def _event_model(event_type: str, data: type) -> type[BaseModel]:
    return create_model(
        schema_name(event_type, "FeedEvent"),
        __doc__=data.__doc__,
        __base__=Event,
        type=_exactly(event_type),
        version=_exactly(EVENT_VERSION),
        data=data,
    )


def _declared(name: str) -> str:
    if name not in declared_types():
        raise ValueError("no event has this type; GET /v1/event-types lists them")
    return name


EVENT_MODELS = {name: _event_model(name, data) for name, data in declared_types().items()}
EventTypeName = Annotated[
    str, AfterValidator(_declared), WithJsonSchema({"type": "string", "enum": list(EVENT_MODELS)})
]
if TYPE_CHECKING:
    DeclaredEvent = Event
else:
    DeclaredEvent = Annotated[reduce(operator.or_, EVENT_MODELS.values()), Field(discriminator="type")]
