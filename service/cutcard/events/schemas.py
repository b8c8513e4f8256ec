"""The models of whole events, and of a choice of types, made from what the subjects declare."""

import operator
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, WithJsonSchema, create_model

from cutcard.base.fields import TimeText
from cutcard.events.declaring import declared_types, schema_name
from cutcard.events.record import EVENT_VERSION

MOST_TYPES = 100


class Event(BaseModel):
    """Any event. New types and members may appear, so a client must accept this too."""

    id: str
    type: str
    version: int
    time: TimeText
    data: dict[str, Any]


def _exactly(value: object) -> Any:
    return Literal[value]


def _event_model(event_type: str, data: type) -> type[BaseModel]:
    return create_model(
        schema_name(event_type, "FeedEvent"),
        __doc__=data.__doc__,
        id=Annotated[str, Field(description="The same wherever and however often the event is delivered.")],
        type=_exactly(event_type),
        version=_exactly(EVENT_VERSION),
        time=TimeText,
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
