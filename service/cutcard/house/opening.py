"""Opens a house for serving, and founds it at the first start."""

import hashlib
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress

from cutcard.base.clock import Clock, system_clock
from cutcard.base.errors import SetupError, UnavailableError
from cutcard.base.settings import Settings
from cutcard.house.high_water import FAILED_OVER, HighWater
from cutcard.house.house import DEMO_PREFIX, TEST_NETS_PREFIX, House
from cutcard.house.key_changes import copy_key_history
from cutcard.house.keyring import Keyring
from cutcard.house.tables.configuration import configured_tables
from cutcard.house.tables.table import Table, stored_rules
from cutcard.store.base import Row, Store, Transaction
from cutcard.store.connect import open_store
from cutcard.store.migrate import require_current_schema


@asynccontextmanager
async def open_house(settings: Settings, clock: Clock = system_clock) -> AsyncIterator[House]:
    prefix = _id_prefix(settings)
    configured = configured_tables(settings.tables)
    keys = Keyring(settings.keys_dir)
    async with open_store(settings, create=True) as store:
        await require_current_schema(store)
        house = await store.row("SELECT * FROM house") or await _found(store, keys, prefix, clock())
        _require_startable(house["retired"])
        _require_kind(house["id"], settings)
        # Under no lock, since loading an RSA key is slow.
        keys.signing_key(house["signing_key"])
        keys.deck_key(house["deck_key"])
        async with store.transaction("tables") as transaction:
            tables = await _register_tables(transaction, configured)
        high_water = HighWater(store, keys.folder, house["id"])
        await _require_current(high_water)
        for row in await store.rows("SELECT DISTINCT deck_key FROM seats WHERE epoch = ?", house["epoch"]):
            keys.deck_key(row["deck_key"])
        await copy_key_history(store, keys)
        given = settings.operator_key
        operator_key = given.get_secret_value() if given else keys.operator_key()
        operator_key_hash = hashlib.sha256(operator_key.strip().encode()).digest()
        try:
            yield House(house["id"], settings, store, keys, tables, clock, high_water, operator_key_hash)
        finally:
            with suppress(UnavailableError):
                await high_water.advance(is_stopping=True)


async def _require_current(high_water: HighWater) -> None:
    high_water.guard_store()
    try:
        _require_startable(await high_water.advance())
    except UnavailableError:
        raise SetupError(
            "The store takes no commit. Its disk may be full, it may be a standby, "
            "or it may be waiting for a synchronous standby that is away."
        ) from None


def _require_startable(retired: str | None) -> None:
    """After a failover a node starts, since its background work is what freezes the house."""
    if retired and retired != FAILED_OVER:
        raise SetupError(retired)


def _id_prefix(settings: Settings) -> str:
    if settings.demo and settings.test_nets:
        raise SetupError("Give --demo or --test-nets, not both: a demo takes no coins from any chain.")
    return DEMO_PREFIX if settings.demo else TEST_NETS_PREFIX if settings.test_nets else "house-"


async def _found(store: Store, keys: Keyring, prefix: str, now: int) -> Row:
    # Exclusive, so that nodes which start at once agree on one house.
    async with store.transaction(exclusive=True) as transaction:
        if not await transaction.row("SELECT 1 FROM house"):
            key, deck_key = keys.keys_for_new_house()
            house_id = prefix + secrets.token_hex(8)
            transaction.insert(
                "house", only_row=1, id=house_id, epoch=now, signing_key=key.fingerprint, deck_key=deck_key
            )
            transaction.insert("epochs", epoch=now)
            transaction.insert("signing_keys", fingerprint=key.fingerprint, pem=key.pem, time=now)
        return (await transaction.rows("SELECT * FROM house"))[0]


def _require_kind(house_id: str, settings: Settings) -> None:
    if house_id.startswith(DEMO_PREFIX) and not settings.demo:
        raise SetupError("This store holds play money. Start it with --demo, or name another store.")
    if house_id.startswith(TEST_NETS_PREFIX) and not settings.test_nets:
        raise SetupError("This store is for test nets. Start it with --test-nets, or name another store.")
    if settings.demo and not house_id.startswith(DEMO_PREFIX):
        raise SetupError("This store holds real money, and cannot be opened with --demo.")
    if settings.test_nets and not house_id.startswith(TEST_NETS_PREFIX):
        raise SetupError("This store is for main nets, and cannot be opened with --test-nets.")


async def _register_tables(transaction: Transaction, configured: Mapping[str, Table]) -> dict[str, Table]:
    """A stored table that has left the configuration stays, with no limits, so that its rounds can end."""
    tables = dict(configured)
    stored = {row["id"]: row["rules"] for row in await transaction.rows("SELECT id, rules FROM game_tables")}
    for table_id, rules in stored.items():
        if tables.setdefault(table_id, Table(table_id, stored_rules(rules), {})).rules.text != rules:
            raise SetupError(
                f"The table {table_id!r} is stored with other rules than it is configured with. "
                f"A table's rules never change: give the new rules a new id. The stored rules are {rules}"
            )
    for table_id in configured.keys() - stored.keys():
        transaction.insert("game_tables", id=table_id, rules=configured[table_id].rules.text)
    return tables


async def bare_house(settings: Settings, store: Store, clock: Clock = system_clock) -> House:
    """For a command that works on a store which may not be fit to serve. It has no tables or operator."""
    house_id = await store.value("SELECT id FROM house")
    if house_id is None:
        raise SetupError("The store holds no house. `cutcard serve` makes one.")
    high_water = HighWater(store, settings.keys_dir, house_id)
    return House(house_id, settings, store, Keyring(settings.keys_dir), {}, clock, high_water, b"")
