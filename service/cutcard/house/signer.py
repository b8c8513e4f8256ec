"""Signs statements on other cores. A signature is the largest part of a round's cost."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Generic, TypeVar

from pydantic import ConfigDict, with_config

from cutcard.base.fields import HashText, TimeText, TypedDict, about
from cutcard.house.keyring import Keyring

# Its own threads, since those of the event loop may all be waiting for a disk or a name server.
_threads = ThreadPoolExecutor(os.cpu_count(), "signer")


class Statement(TypedDict):
    key: Annotated[HashText, about("The fingerprint of the signing key.")]
    time: TimeText


StatementT = TypeVar("StatementT", bound=Statement)


# Every kind would have the title "Signed", which client generators take for the name of a class.
@with_config(ConfigDict(json_schema_extra=lambda schema: schema.pop("title")))
class Signed(TypedDict, Generic[StatementT]):
    statement: StatementT
    signature: Annotated[str, about("RSASSA-PSS over the statement's canonical form.", pattern="^[0-9a-f]+$")]


async def sign(keys: Keyring, statement: StatementT) -> Signed[StatementT]:
    """By the key that the statement names. Other players' steps run meanwhile, on either store."""
    signed = await asyncio.get_running_loop().run_in_executor(_threads, keys.signed, dict(statement))
    return {"statement": statement, "signature": signed["signature"]}
