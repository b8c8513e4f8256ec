"""Closes a table, or the whole house, to new bets. Sealed and dealt rounds still finish."""

from cutcard.events.record import record_event
from cutcard.house.house import House
from cutcard_verify.protocol.encoding import Json


async def set_closed(house: House, table_id: str | None, is_closed: bool) -> Json:
    """Exclusive, so that once it returns no node is still taking a bet that it should not."""
    name, row_id = ("house", house.id) if table_id is None else ("game_tables", house.table(table_id).id)
    async with house.transaction(exclusive=True) as transaction:
        if await transaction.value(f"SELECT closed FROM {name} WHERE id = ?", row_id) != is_closed:
            transaction.write(f"UPDATE {name} SET closed = ? WHERE id = ?", int(is_closed), row_id)
            event_type = f"{'table' if table_id else 'house'}.{'closed' if is_closed else 'opened'}"
            record_event(transaction, event_type, house.clock(), {"table": table_id} if table_id else {})
    return {"table": table_id, "open": not is_closed}


async def offered_tables(house: House) -> Json:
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
