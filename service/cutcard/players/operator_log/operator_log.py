"""Reads the append-only log of the operator's acts, which `House.transaction` writes."""

import orjson

from cutcard.house.house import House
from cutcard.store.paging import newest_first
from cutcard_verify.protocol.encoding import Json, format_time


async def acts_page(
    house: House, actor: str | None, action: str | None, cursor: str | None, limit: int
) -> Json:
    filters = {column: value for column, value in (("actor", actor), ("action", action)) if value is not None}
    select = "SELECT * FROM operator_acts WHERE 1 = 1" + "".join(f" AND {column} = ?" for column in filters)
    async with house.store.snapshot() as snapshot:
        rows, following = await newest_first(snapshot, select, *filters.values(), cursor=cursor, limit=limit)
    acts = [
        {
            "id": str(row["seq"]),
            "time": format_time(row["time"]),
            "actor": row["actor"],
            "action": row["action"],
            "details": orjson.loads(row["details"]),
        }
        for row in rows
    ]
    return {"acts": acts, "next": following}
