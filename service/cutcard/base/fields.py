"""The kinds of member that requests, replies and events are made of."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    StringConstraints,
    WithJsonSchema,
    model_validator,
)
from typing_extensions import TypedDict as TypedDict  # pydantic cannot read Python 3.11's own.

from cutcard.base.money import CURRENCIES, TYPED_AMOUNT, read_currency, read_typed_amount
from cutcard_verify.protocol.cut import check_seed

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Body(BaseModel):
    """A request's body. An unknown member is refused, and a null one is absent."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, members: Any) -> Any:
        if not isinstance(members, dict) or None not in members.values():
            return members
        return {
            name: value
            for name, value in members.items()
            if value is not None or name not in cls.model_fields
        }


def _above_zero(amount: int) -> int:
    if amount == 0:
        raise ValueError("the amount must be above zero")
    return amount


def _plain_text(text: str) -> str:
    if _CONTROL_CHARACTER.search(text) or not text.strip():
        raise ValueError("text must not be blank, or hold a control character such as a line end")
    return text


def _reference(text: str) -> str:
    """Keeps surrounding spaces, so that a reply echoes what was sent. Strips a pasted line end or tab."""
    return _plain_text(text.strip() if _CONTROL_CHARACTER.search(text) else text)


def _seed(seed: object) -> str:
    if not isinstance(seed, str):
        raise ValueError("a client seed is a string")
    check_seed(seed)
    return seed


def _hash(text: object) -> str:
    if not isinstance(text, str) or not re.fullmatch(r"[0-9a-fA-F]{64}", text):
        raise ValueError("a hash is a string of 64 hex digits")
    return text.lower()


def _time(text: object) -> int:
    try:
        moment = datetime.fromisoformat(str(text).upper())
    except ValueError:
        raise ValueError("a time is written as 2026-01-01T00:00:00.000Z; in a URL, a + is %2B") from None
    if not isinstance(text, str) or (moment.tzinfo is None and len(text) > len("2026-01-01")):
        raise ValueError("a time is a string that ends in its zone, such as Z for UTC")
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _UNIX_EPOCH) // timedelta(milliseconds=1)


def _string(example: str, **constraints: Any) -> WithJsonSchema:
    return WithJsonSchema({"type": "string", "examples": [example], **constraints})


def about(description: str, **more: Any) -> Any:
    """Describes a member of a reply or an event: `Annotated[int, about("…")]`."""
    return Field(description=description, **more)


# In requests. An amount arrives as an int of 10^-18 coin, and a time as Unix milliseconds.
Amount = Annotated[int, PlainValidator(read_typed_amount), _string("10", pattern=TYPED_AMOUNT)]
PositiveAmount = Annotated[Amount, AfterValidator(_above_zero)]
Currency = Annotated[str, PlainValidator(read_currency), _string("USDT", enum=list(CURRENCIES))]
Time = Annotated[int, BeforeValidator(_time), _string("2026-01-01T00:00:00.000Z", format="date-time")]
Hash = Annotated[str, PlainValidator(_hash), _string("5e" * 32, pattern="^[0-9a-fA-F]{64}$")]
Seed = Annotated[
    str, PlainValidator(_seed), _string("f3a91c0d7be24a6881d5c07e9b3f2a64", minLength=1, maxLength=128)
]
Text = Annotated[str, StringConstraints(min_length=1, max_length=200), AfterValidator(_plain_text)]
Reference = Annotated[str, StringConstraints(min_length=1, max_length=200), AfterValidator(_reference)]
Reason = Annotated[str, StringConstraints(min_length=1, max_length=500), AfterValidator(_plain_text)]

# In replies.
AmountText = Annotated[str, Field(pattern=r"^(0|[1-9][0-9]*)(\.[0-9]*[1-9])?$", examples=["10"])]
SignedAmountText = Annotated[str, Field(pattern=r"^-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?$", examples=["-2.5"])]
TimeText = Annotated[
    str, Field(json_schema_extra={"format": "date-time"}, examples=["2026-01-01T00:00:00.000Z"])
]
HashText = Annotated[str, Field(pattern="^[0-9a-f]{64}$", examples=["5e" * 32])]
