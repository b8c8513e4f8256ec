"""Reads the append-only log of the operator's acts, which `House.transaction` writes."""

from typing import Annotated, Any

import orjson

from cutcard.base.fields import TimeText, TypedDict, about
from cutcard.house.house import House
from cutcard.players.api_keys.keys import operator_key_names
from cutcard.store.paging import Page, matching, newest_first
from cutcard_verify.protocol.encoding import format_time


class LoggedAct(TypedDict):
    id: str
    time: TimeText
    actor: Annotated[str, about("The id of the key that acted, or `operator` for the root key.")]
    actor_name: Annotated[str | None, about("That key's name, where it has one.")]
    action: Annotated[str, about("The route's operation id.", examples=["approve_withdrawal"])]
    details: Annotated[dict[str, Any], about("The ids in the path, and the `body`.")]


class LoggedActs(TypedDict):
    acts: list[LoggedAct]
    next: str | None


async def acts_page(house: House, actor: str | None, action: str | None, page: Page) -> LoggedActs:
    select, arguments = matching("operator_acts", actor=actor, action=action)
    async with house.store.snapshot() as snapshot:
        rows, following = await newest_first(snapshot, select, *arguments, page=page)
        names = await operator_key_names(snapshot)
    acts = [
        LoggedAct(
            id=str(row["seq"]),
            time=format_time(row["time"]),
            actor=row["actor"],
            actor_name=names.get(row["actor"]),
            action=row["action"],
            details=orjson.loads(row["details"]),
        )
        for row in rows
    ]
    return {"acts": acts, "next": following}
