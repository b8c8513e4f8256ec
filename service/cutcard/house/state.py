"""The store's one row about the house.

Any node may change it, so a step reads it in its own transaction. Changes are made in an exclusive one.
"""

from dataclasses import dataclass
from typing import Self

from cutcard.base.errors import Code, RefusedError, UnavailableError
from cutcard.house.house import Nets, nets_of
from cutcard.store.base import Reader, Row

HOUSE_COLUMNS = (
    "house.id AS house_id, house.epoch AS house_epoch, house.signing_key AS house_signing_key, "
    "house.deck_key AS house_deck_key, house.closed AS house_closed, house.frozen AS house_frozen, "
    "house.retired AS house_retired"
)


@dataclass(slots=True)
class HouseState:
    id: str
    epoch: int
    signing_key: str
    deck_key: str
    closed: bool
    frozen: bool

    @classmethod
    def from_row(cls, row: Row) -> Self:
        """Refuses where the store is retired, so that no step can act on one."""
        if row["house_retired"]:
            raise UnavailableError(row["house_retired"])
        return cls(
            row["house_id"],
            row["house_epoch"],
            row["house_signing_key"],
            row["house_deck_key"],
            bool(row["house_closed"]),
            bool(row["house_frozen"]),
        )

    @property
    def nets(self) -> Nets:
        return nets_of(self.id)

    def require_unfrozen(self) -> None:
        """Guards every bet and every payment out of the house."""
        if self.frozen:
            detail = (
                "The house was restored from a backup, or failed over. Bets and payouts wait until its "
                "operator has reconciled it, beginning with `cutcard reconcile status`."
            )
            raise RefusedError(Code.HOUSE_FROZEN, detail)


async def read_state(reader: Reader) -> HouseState:
    (row,) = await reader.rows(f"SELECT {HOUSE_COLUMNS} FROM house")
    return HouseState.from_row(row)


async def require_in_service(reader: Reader) -> None:
    """Refuses where the store is retired: it is a backup, has moved, or has gone back in time."""
    await read_state(reader)


async def require_unfrozen(reader: Reader) -> None:
    (await read_state(reader)).require_unfrozen()
