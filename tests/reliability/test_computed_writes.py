"""A write that the store may finish later is still part of its transaction."""

import asyncio

import pytest

from cutcard.errors import UnavailableError

INSERT = "INSERT INTO notes (name, value) VALUES (?, ?)"
SELECT = "SELECT name, value FROM notes ORDER BY name"


@pytest.fixture
async def store(house):
    async with house.transaction(exclusive=True) as transaction:
        await transaction.run_script("CREATE TABLE notes (name TEXT PRIMARY KEY, value INTEGER);\n")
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
