import asyncio
import inspect

import pytest

from cutcard.client import (
    AsyncClient,
    CheatingError,
    JournalError,
    RefusedError,
    new_phrase,
)
from tests.client.playing import judged
from tests.client.proxy import at, refuse


@pytest.fixture
def bot(proxy, tmp_path):
    return lambda folder="bot", **options: AsyncClient(proxy.url, journal=tmp_path / folder, **options)


async def play(table, rounds=1):
    for _ in range(rounds):
        if (await table.bet("USDT", ante="1")).actions:
            await table.decide(table.round.best_action)
    return table.round


async def test_it_has_all_that_the_blocking_client_has(bot, client, table):
    async with bot() as opened:
        for blocking, awaited in (client, opened), (table, await opened.sit()):
            for name in (name for name in dir(blocking) if not name.startswith("_")):
                ours, theirs = getattr(awaited, name), getattr(blocking, name)
                if inspect.ismethod(theirs):
                    assert inspect.signature(ours).parameters == inspect.signature(theirs).parameters
    assert inspect.signature(AsyncClient).parameters == inspect.signature(type(client)).parameters


async def test_several_bots_play_several_tables_at_once(bot):
    async def visit(folder):
        async with bot(folder) as client:
            tables = [await client.sit(name) for name in ("three-card", "red-dog")]
            await asyncio.gather(*(play(table, 3) for table in tables))
            assert (await client.balances())["USDT"].held == 0
            return len([each async for each in client.history()]), judged(client)

    assert await asyncio.gather(visit("a"), visit("b")) == [(6, (set(), 6))] * 2


async def test_a_cancelled_call_stops_retrying_and_its_round_is_resumed(bot, proxy):
    async with bot() as client:
        table = await client.sit()
        proxy.on_reply = at("deal", lambda each: vars(each).update(status=503, headers={"Retry-After": 60}))
        betting = asyncio.create_task(table.bet("USDT", ante="1"))
        while not any(each.status == 503 for each in proxy.seen):
            await asyncio.sleep(0.01)
        betting.cancel()
        proxy.be_honest()
        assert (await table.resume()).actions == ("play", "fold")
        assert [each.step for each in proxy.seen].count("deal") == 1


async def test_cheating_stops_it_too(bot, proxy):
    async with bot() as client:
        table = await client.sit()
        proxy.on_request = at("deal", refuse("conflict"))
        with pytest.raises(CheatingError, match="refused"):
            await play(table)


async def test_it_frees_its_journal_however_it_ends(bot, proxy):
    with pytest.raises(RefusedError):
        await bot(phrase=new_phrase()).__aenter__()
    opening = asyncio.create_task(bot().__aenter__())
    await asyncio.sleep(0)
    opening.cancel()
    with pytest.raises(asyncio.CancelledError):
        await opening
    async with bot() as client:
        table = await client.sit()
    with pytest.raises(JournalError, match="not open"):
        await table.shuffle()
    async with bot() as again:
        assert again.player == client.player
