"""What every subject is handed."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import orjson

from cutcard.base.clock import Clock
from cutcard.base.errors import Code, RefusedError
from cutcard.base.settings import Settings
from cutcard.house.high_water import HighWater
from cutcard.house.keyring import Keyring
from cutcard.house.tables.table import Table
from cutcard.store.base import Store, Transaction
from cutcard_verify.protocol.encoding import Json

# The id says what a house's money is, so that this can never change, and every signed statement shows it.
DEMO_PREFIX = "demo-"
TEST_NETS_PREFIX = "test-"
Nets = Literal["main", "test"]


def nets_of(house_id: str) -> Nets:
    return "test" if house_id.startswith(TEST_NETS_PREFIX) else "main"


@dataclass
class OperatorAct:
    actor: str
    action: str
    details: Json
    is_logged: bool = False


@dataclass(frozen=True)
class House:
    id: str
    settings: Settings
    store: Store
    keys: Keyring
    tables: Mapping[str, Table]
    clock: Clock
    high_water: HighWater
    operator_key_hash: bytes = field(repr=False)
    act: OperatorAct | None = None

    @property
    def is_demo(self) -> bool:
        return self.id.startswith(DEMO_PREFIX)

    @property
    def nets(self) -> Nets:
        return nets_of(self.id)

    def table(self, table_id: str) -> Table:
        if table_id not in self.tables:
            raise RefusedError(Code.NOT_FOUND, "There is no such table. GET /v1/tables lists them.")
        return self.tables[table_id]

    def acting(self, actor: str, action: str, details: Json) -> Self:
        """This house, as an operator holds it: the first change made through it also logs the act."""
        return replace(self, act=OperatorAct(actor, action, details))

    @asynccontextmanager
    async def transaction(self, *locks: str, exclusive: bool = False) -> AsyncIterator[Transaction]:
        """See `Store.transaction`. Read the clock inside it, so that times follow the order of the locks."""
        async with self.store.transaction(*locks, exclusive=exclusive) as transaction:
            yield transaction
            if (act := self.act) and transaction.has_written and not act.is_logged:
                details = orjson.dumps(act.details).decode()
                transaction.insert(
                    "operator_acts", time=self.clock(), actor=act.actor, action=act.action, details=details
                )
        if act:
            act.is_logged |= transaction.has_written
