"""The kinds of member that the cashier's requests share."""

from typing import Annotated

from pydantic import Field, PlainValidator, WithJsonSchema

from cutcard.cashier.withdrawals.addresses import NETWORKS_BY_NAME


def _network(name: object) -> str:
    if isinstance(name, str) and name.isascii() and name.lower() in NETWORKS_BY_NAME:
        return name.lower()
    raise ValueError(f"the network is one of {', '.join(NETWORKS_BY_NAME)}")


NetworkName = Annotated[
    str,
    PlainValidator(_network),
    WithJsonSchema({"type": "string", "examples": ["ethereum"], "enum": list(NETWORKS_BY_NAME)}),
]
BlockCount = Annotated[int, Field(strict=True, ge=0, lt=2**53)]
