"""Of the processes that write to one SQLite store, only the node checkpoints."""

import pytest

from cutcard.store.connect import open_store

pytestmark = pytest.mark.parametrize("database_url", [None])

BALLAST_BYTES = 20_000_000


async def add_table(store, name, size):
    async with store.transaction(exclusive=True) as transaction:
        await transaction.run_script(f"CREATE TABLE {name} AS SELECT zeroblob({size});\n")


async def test_a_command_leaves_a_long_log_to_the_node(house, settings):
    before = house.store.path.stat().st_size
    async with open_store(settings, create=False) as beside:
        await add_table(beside, "by_command", BALLAST_BYTES)
    assert house.store.path.stat().st_size == before

    await add_table(house.store, "by_node", 1)
    assert house.store.path.stat().st_size > BALLAST_BYTES


async def test_a_command_with_no_node_beside_it_leaves_no_log(settings):
    async with open_store(settings, create=True) as store:
        await add_table(store, "house", 1)
    async with open_store(settings, create=False) as alone:
        await add_table(alone, "by_command", BALLAST_BYTES)
    assert list(settings.data_dir.iterdir()) == [alone.path]
    assert alone.path.stat().st_size > BALLAST_BYTES
