"""Connections are lent in turn, so steady load starves no request."""

import asyncio

from cutcard.store.postgres import PostgresStore


async def test_nobody_gets_a_second_turn_while_another_waits_for_a_first(postgres):
    store, turns = await PostgresStore.connect(postgres.new_database(), connections=2), []

    async def keep_asking(asker):
        for _ in range(3):
            async with store.connection() as connection:
                turns.append(asker)
                await connection.fetch("SELECT 1")

    await asyncio.gather(*map(keep_asking, range(20)))
    await store.close()
    assert len(set(turns[:18])) == 18
