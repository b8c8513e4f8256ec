"""The opening and closing of tables and of the house."""

from cutcard.base.fields import TypedDict
from cutcard.events.declaring import EventType, NoData


class TableData(TypedDict):
    table: str


TABLE_CLOSED = EventType("table.closed", TableData, "A table stopped taking new bets.")
TABLE_OPENED = EventType("table.opened", TableData, "A closed table takes bets again.")
HOUSE_CLOSED = EventType("house.closed", NoData, "The whole house stopped taking new bets.")
HOUSE_OPENED = EventType("house.opened", NoData, "The closed house takes bets again.")
