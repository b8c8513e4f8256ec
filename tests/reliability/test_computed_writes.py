"""A write that the store may finish later is still part of its transaction."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import pytest

from cutcard.base.errors import UnavailableError
from cutcard.store.connect import open_sqlite

CREATE = "CREATE TABLE notes (name TEXT PRIMARY KEY, value INTEGER);\n"
INSERT = "INSERT INTO notes (name, value) VALUES (?, ?)"
SELECT = "SELECT name, value FROM notes ORDER BY name"


@pytest.fixture
async def store(house):
    async with house.transaction(exclusive=True) as transaction:
        await transaction.run_script(CREATE)
    return house.store


async def notes(reader):
    return dict(map(tuple, await reader.rows(SELECT)))


async def test_each_step_under_a_lock_sees_the_steps_before_it(store):
    async def count(lock, exclusive):
        async with store.transaction(lock, exclusive=exclusive) as transaction:
            seen = sum(name[0] == lock for name in await notes(transaction))
            transaction.write_computed(INSERT, f"{lock}{seen}", last=lambda: seen)

    await asyncio.gather(*(count(lock, turn == 2) for turn in range(5) for lock in "abc"))
    assert await notes(store) == {f"{lock}{seen}": seen for lock in "abc" for seen in range(5)}


async def test_a_step_reads_its_own_write_and_takes_it_along_when_it_fails(store):
    async def refuse(name, reads):
        async with store.transaction(name) as transaction:
            transaction.write_computed(INSERT, name, last=lambda: 1)
            raise LookupError(await notes(transaction) if reads else None)

    refusals = await asyncio.gather(refuse("a", True), refuse("b", False), return_exceptions=True)
    assert [refusal.args for refusal in refusals] == [({"a": 1},), (None,)]
    assert await notes(store) == {}


@pytest.mark.parametrize("locks", ["abcd", "aaaa"])
@pytest.mark.parametrize("failing", range(4))
async def test_only_whole_steps_stand_when_a_value_cannot_be_computed(store, locks, failing):
    async def step(number):
        async with store.transaction(locks[number]) as transaction:
            transaction.write(INSERT, f"plain {number}", 1)
            transaction.write_computed(INSERT, f"computed {number}", last=lambda: 1 // (number != failing))

    ends = await asyncio.gather(*map(step, range(4)), return_exceptions=True)
    assert isinstance(ends[failing], ZeroDivisionError | UnavailableError)
    acknowledged = [number for number, end in enumerate(ends) if end is None]
    assert set(await notes(store)) == {f"{kind} {n}" for n in acknowledged for kind in ("plain", "computed")}

    async with store.transaction("a") as transaction:
        transaction.write_computed(INSERT, "afterwards", last=lambda: 2)
    assert (await notes(store))["afterwards"] == 2


@pytest.mark.parametrize("failing", [None, 0, 1, 150, 299])
async def test_in_a_large_batch_each_value_is_computed_once_for_its_own_row(store, failing):
    computed = []

    async def step(number):
        def compute():
            computed.append(number)
            return number // (number != failing)

        async with store.transaction(str(number)) as transaction:
            transaction.write_computed(INSERT, str(number), last=compute)

    ends = await asyncio.gather(*map(step, range(300)), return_exceptions=True)
    acknowledged = [number for number, end in enumerate(ends) if end is None]
    assert await notes(store) == {str(number): number for number in acknowledged}
    assert len(acknowledged) == 300 if failing is None else failing not in acknowledged
    assert len(computed) == len(set(computed))


@asynccontextmanager
async def new_sqlite(folder):
    async with open_sqlite(folder, create=True) as store:
        async with store.transaction(exclusive=True) as transaction:
            await transaction.run_script(CREATE)
        yield store


@pytest.fixture
async def sqlite(tmp_path):
    async with new_sqlite(tmp_path) as store:
        yield store


async def test_a_step_runs_while_an_earlier_value_is_computed_and_both_wait_for_it(sqlite, monkeypatch):
    monkeypatch.setattr("cutcard.store.sqlite._MOST_GATHERING_S", 60)
    loop, is_computing, has_run = asyncio.get_running_loop(), asyncio.Event(), asyncio.Event()
    may_end = threading.Event()

    def compute():
        loop.call_soon_threadsafe(is_computing.set)
        return int(may_end.wait(20))

    async def slow():
        async with sqlite.transaction("slow") as transaction:
            transaction.write_computed(INSERT, "slow", last=compute)

    async def quick():
        await is_computing.wait()
        await asyncio.sleep(0.01)
        async with sqlite.transaction("quick") as transaction:
            transaction.write(INSERT, "quick", 2)
            has_run.set()

    steps = [asyncio.create_task(slow()), asyncio.create_task(quick())]
    await has_run.wait()
    await asyncio.sleep(0.01)
    assert not any(step.done() for step in steps)
    assert await notes(sqlite) == {}
    may_end.set()
    await asyncio.gather(*steps)
    assert await notes(sqlite) == {"slow": 1, "quick": 2}


async def test_steps_that_never_stop_coming_do_not_put_off_the_commit(sqlite):
    steps = []

    async def step(name):
        async with sqlite.transaction(name) as transaction:
            transaction.write(INSERT, name, 1)
            if not steps[0].done() and len(steps) < 500:
                steps.append(asyncio.create_task(step(str(len(steps)))))
            await asyncio.sleep(0.002)  # The next step now waits for the writer.

    # Two chains of steps, so that one is always waiting when the other lets go.
    steps += [asyncio.create_task(step(name)) for name in ("first", "second")]
    for task in steps:
        await task
    assert len(await notes(sqlite)) == len(steps) < 500


async def test_an_exclusive_step_sees_what_was_computed_under_other_locks(sqlite):
    async def write():
        async with sqlite.transaction("a") as transaction:
            transaction.write_computed(INSERT, "a", last=lambda: 1)

    async def read():
        async with sqlite.transaction(exclusive=True) as transaction:
            return await notes(transaction)

    assert await asyncio.gather(write(), read()) == [None, {"a": 1}]


@pytest.mark.parametrize("locks", ["ab", "aa"])
async def test_a_panic_in_a_library_undoes_its_batch_and_the_store_goes_on(sqlite, locks):
    class Panic(BaseException):
        pass

    def panic():
        raise Panic

    async def step(lock, name, compute):
        async with sqlite.transaction(lock) as transaction:
            transaction.write_computed(INSERT, name, last=compute)

    steps = step(locks[0], "failing", panic), step(locks[1], "beside it", lambda: 1)
    ends = await asyncio.wait_for(asyncio.gather(*steps, return_exceptions=True), 20)
    assert [type(end) for end in ends] == [UnavailableError] * 2
    await step("a", "afterwards", lambda: 2)
    assert await notes(sqlite) == {"afterwards": 2}


async def test_a_step_succeeds_where_no_further_thread_can_start(sqlite, monkeypatch):
    refusing = ThreadPoolExecutor(1)
    refusing.shutdown()  # It now raises the RuntimeError that a limit on threads does.
    monkeypatch.setattr("cutcard.store.late_writes._threads", refusing)
    async with sqlite.transaction("a") as transaction:
        transaction.write_computed(INSERT, "a", last=lambda: 1)
    assert await notes(sqlite) == {"a": 1}


async def test_a_value_that_is_computed_for_a_cancelled_request_commits_with_its_step(sqlite):
    has_run = asyncio.Event()

    async def step():
        async with sqlite.transaction("a") as transaction:
            transaction.write(INSERT, "plain", 1)
            transaction.write_computed(INSERT, "computed", last=lambda: time.sleep(0.02) or 2)
            has_run.set()

    request = asyncio.create_task(step())
    await has_run.wait()
    request.cancel()
    async with sqlite.transaction("b"):
        pass
    assert request.cancelled()
    assert await notes(sqlite) == {"plain": 1, "computed": 2}


@pytest.mark.parametrize("is_gathering", [True, False])
async def test_a_close_lets_the_steps_that_have_begun_finish(tmp_path, monkeypatch, is_gathering):
    """A forced stop closes the store while requests are still in hand."""
    monkeypatch.setattr("cutcard.store.sqlite._MOST_GATHERING_S", 60 if is_gathering else 0)
    loop, is_committing = asyncio.get_running_loop(), asyncio.Event()

    async def step(name):
        async with store.transaction(name) as transaction:
            transaction.write_computed(INSERT, name, last=compute)

    def compute():
        loop.call_soon_threadsafe(is_committing.set)
        time.sleep(0.05)
        return 1

    async with new_sqlite(tmp_path) as store:
        first = asyncio.create_task(step("first"))
        await is_committing.wait()
        await asyncio.sleep(0.01)
        monkeypatch.setattr("cutcard.store.sqlite._MOST_GATHERING_S", 60)
        second = asyncio.create_task(step("second"))
        await asyncio.sleep(0)
    await asyncio.gather(first, second)
    async with open_sqlite(tmp_path, create=False) as store:
        assert await notes(store) == {"first": 1, "second": 1}


async def test_a_close_refuses_new_steps_and_so_ends_under_a_task_that_keeps_making_them(tmp_path):
    acknowledged = {}

    async def keep_writing():
        for number in range(1000):
            async with store.transaction("a") as transaction:
                transaction.write(INSERT, str(number), number)
            acknowledged[str(number)] = number

    async with new_sqlite(tmp_path) as store:
        writing = asyncio.create_task(keep_writing())
        await asyncio.sleep(0)
    with pytest.raises(UnavailableError):
        await writing
    async with open_sqlite(tmp_path, create=False) as store:
        assert await notes(store) == acknowledged == {"0": 0}
