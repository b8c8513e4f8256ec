"""The opening and closing of tables and of the house."""

from cutcard.events.declaring import EventData


class TableClosedData(EventData, event_type="table.closed"):
    """A table stopped taking new bets."""

    table: str


class TableOpenedData(EventData, event_type="table.opened"):
    """A closed table takes bets again."""

    table: str


class HouseClosedData(EventData, event_type="house.closed"):
    """The whole house stopped taking new bets."""


class HouseOpenedData(EventData, event_type="house.opened"):
    """The closed house takes bets again."""
