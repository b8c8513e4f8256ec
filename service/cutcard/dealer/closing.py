"""Closes a table, or the whole house, to new bets. Sealed and dealt rounds still finish."""

from typing import Annotated

from cutcard.base.fields import TypedDict, about
from cutcard.dealer.supervision.events import HOUSE_CLOSED, HOUSE_OPENED, TABLE_CLOSED, TABLE_OPENED
from cutcard.house.house import House
from cutcard.house.tables.shapes import Tables


class Opening(TypedDict):
    table: Annotated[str | None, about("Null for the whole house.")]
    open: bool


async def set_closed(house: House, table_id: str | None, is_closed: bool) -> Opening:
    """Exclusive, so that once it returns no node is still taking a bet that it should not."""
    name, row_id = ("house", house.id) if table_id is None else ("game_tables", house.table(table_id).id)
    async with house.transaction(exclusive=True) as transaction:
        if await transaction.value(f"SELECT closed FROM {name} WHERE id = ?", row_id) != is_closed:
            transaction.update(name, row_id, closed=int(is_closed))
            if table_id is None:
                (HOUSE_CLOSED if is_closed else HOUSE_OPENED).record(transaction, house.clock(), {})
            else:
                event = TABLE_CLOSED if is_closed else TABLE_OPENED
                event.record(transaction, house.clock(), {"table": table_id})
    return {"table": table_id, "open": not is_closed}


async def offered_tables(house: House) -> Tables:
    rows = await house.store.rows(
        "SELECT game_tables.id FROM game_tables, house "
        "WHERE game_tables.closed + house.closed + house.frozen > 0"
    )
    closed = {row["id"] for row in rows}
    offered = [table for table in house.tables.values() if table.limits]
    return {
        "tables": [table.view() for table in offered],
        "closed": [table.id for table in offered if table.id in closed],
    }
