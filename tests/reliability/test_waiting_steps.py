"""While a transaction waits, as for a signature, others run, and each is still all or nothing."""

import asyncio
import random
import sqlite3
import threading
from contextlib import asynccontextmanager

import pytest

from cutcard.base.errors import UnavailableError
from cutcard.dealer.betting import Bet, place_bet
from cutcard.dealer.seating import reshuffle
from cutcard.house.keyring import Keyring
from cutcard.store.connect import open_sqlite
from cutcard_verify.protocol.encoding import COIN, hash_text
from cutcard_verify.protocol.signatures import is_signed_by, load_public_key
from tests.support.api import refusal

CREATE = "CREATE TABLE notes (name TEXT PRIMARY KEY, value INTEGER);\n"
INSERT = "INSERT INTO notes (name, value) VALUES (?, ?)"
SELECT = "SELECT name, value FROM notes ORDER BY name"


@pytest.fixture
async def store(house):
    async with house.transaction(exclusive=True) as transaction:
        await transaction.run_script(CREATE)
    return house.store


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


async def notes(reader):
    return dict(map(tuple, await reader.rows(SELECT)))


@pytest.mark.parametrize("seed", range(3))
async def test_steps_that_wait_at_random_keep_their_locks_and_stand_whole_or_not_at_all(store, seed):
    chance = random.Random(seed)

    async def step(lock, exclusive, fails, reads_own_write, pauses):
        async with store.transaction(lock, exclusive=exclusive) as transaction:
            seen = await notes(transaction)
            assert all(f"{name[:-1]}b" in seen for name in seen), "half of another step is visible"
            number = sum(name[0] == lock for name in seen) // 2
            await asyncio.sleep(pauses[0])
            transaction.write(INSERT, f"{lock}{number}a", number)
            if reads_own_write:
                assert f"{lock}{number}a" in await notes(transaction)
            await asyncio.sleep(pauses[1])
            transaction.write(INSERT, f"{lock}{number}b", number)
            if fails:
                raise LookupError
        return lock, number

    def random_step():
        exclusive, fails, reads_own_write = (chance.random() < odds for odds in (0.1, 0.25, 0.4))
        pauses = chance.choices((0, 0.002), k=2)
        return step(chance.choice("uvwxyz"), exclusive, fails, reads_own_write, pauses)

    ends = await asyncio.gather(*(random_step() for _ in range(40)), return_exceptions=True)
    assert {type(end) for end in ends} == {tuple, LookupError}
    stood = [end for end in ends if isinstance(end, tuple)]
    assert await notes(store) == {f"{lock}{number}{half}": number for lock, number in stood for half in "ab"}
    assert len(set(stood)) == len(stood)


@pytest.mark.parametrize("is_sealed", [True, False])
async def test_two_players_steps_are_signed_at_the_same_time(api, house, player, monkeypatch, is_sealed):
    monkeypatch.setattr("cutcard.house.signer._threads", None)  # Enough threads, even on one core.
    decks = {each.id: await each.deck_hash() for each in (player, await api.new_player())}
    both_signing, signed = threading.Barrier(2, timeout=20), Keyring.signed

    def sign_together(keys, statement):
        both_signing.wait()
        return signed(keys, statement)

    async def step(player_id):
        if is_sealed:
            bet = Bet(decks[player_id], "USDT", {"ante": COIN}, client_seed_hash=hash_text("s"))
            return (await place_bet(house, player_id, "three-card", bet))["acceptance"]
        return (await reshuffle(house, player_id, "three-card", decks[player_id]))["proof"]["receipt"]

    monkeypatch.setattr(Keyring, "signed", sign_together)
    key = load_public_key((await api.get("/v1/keys"))["keys"][0]["pem"])
    assert [is_signed_by(key, each) for each in await asyncio.gather(*map(step, decks))] == [True, True]


async def test_a_signature_that_fails_leaves_no_trace_of_its_step(player, monkeypatch):
    dealt = await player.bet({"ante": "10"})
    before = await player.get("/v1/ledger")

    def fail(_keys, _statement):
        raise UnavailableError

    with monkeypatch.context() as patch:
        patch.setattr(Keyring, "signed", fail)
        assert refusal(await player.try_act(dealt, "play")) == (503, "unavailable")
    assert await player.get("/v1/ledger") == before
    assert (await player.act(dealt, "play"))["state"] == "settled"


async def test_no_step_of_a_batch_is_answered_before_the_one_that_waits(sqlite):
    may_end, has_run = asyncio.Event(), asyncio.Event()

    async def step(name, work):
        async with sqlite.transaction(name) as transaction:
            transaction.write(INSERT, name, 1)
            await work()

    async def note_run():
        has_run.set()

    steps = [asyncio.create_task(step("slow", may_end.wait)), asyncio.create_task(step("quick", note_run))]
    await has_run.wait()
    await asyncio.sleep(0.01)
    assert not any(step.done() for step in steps)
    assert await notes(sqlite) == {}
    may_end.set()
    await asyncio.gather(*steps)
    assert await notes(sqlite) == {"slow": 1, "quick": 1}


async def test_a_step_that_waited_writes_nothing_once_sqlite_has_undone_its_batch(sqlite):
    is_undone = asyncio.Event()

    async def waiting():
        async with sqlite.transaction("a") as transaction:
            await is_undone.wait()
            transaction.write(INSERT, "late", 1)

    async def undoing():
        async with sqlite.transaction("b") as transaction:
            transaction.write(INSERT, "twice", 1)
            # This ends the whole batch, as a full disk may.
            transaction.write(INSERT.replace("INSERT", "INSERT OR ROLLBACK"), "twice", 1)
            try:
                await notes(transaction)
            except sqlite3.IntegrityError:
                is_undone.set()
                raise

    ends = await asyncio.gather(waiting(), undoing(), return_exceptions=True)
    assert [type(end) for end in ends] == [UnavailableError] * 2
    async with sqlite.transaction("a") as transaction:
        transaction.write(INSERT, "afterwards", 2)
    assert await notes(sqlite) == {"afterwards": 2}


async def test_steps_that_never_stop_coming_do_not_put_off_the_commit(sqlite):
    steps = []

    async def step(name):
        async with sqlite.transaction(name) as transaction:
            transaction.write(INSERT, name, 1)
            if not steps[0].done() and len(steps) < 500:
                steps.append(asyncio.create_task(step(str(len(steps)))))
            await asyncio.sleep(0.002)  # The next step begins meanwhile.

    steps.append(asyncio.create_task(step("first")))
    for task in steps:
        await task
    assert len(await notes(sqlite)) == len(steps) < 500


@pytest.mark.parametrize("reads_own_write", [False, True])
@pytest.mark.parametrize("ending", ["cancel", "panic"])
async def test_a_step_that_ends_while_it_waits_frees_its_lock_and_spares_its_batch(
    sqlite, ending, reads_own_write
):
    class Panic(BaseException):
        """What a fault in a Rust library raises."""

    signature = asyncio.get_running_loop().create_future()

    async def step(lock, name):
        async with sqlite.transaction(lock) as transaction:
            transaction.write(INSERT, name, 1)
            if name == "ends":
                if reads_own_write:
                    await notes(transaction)
                await signature

    steps = [asyncio.create_task(step(*each)) for each in (("a", "ends"), ("b", "beside"), ("a", "behind"))]
    await asyncio.sleep(0.01)
    steps[0].cancel() if ending == "cancel" else signature.set_exception(Panic())
    ends = await asyncio.wait_for(asyncio.gather(*steps, return_exceptions=True), 20)
    assert isinstance(ends[0], asyncio.CancelledError | Panic)
    assert await notes(sqlite) == {"beside": 1, "behind": 1}


async def test_a_request_that_is_cancelled_during_the_commit_does_not_stop_it(sqlite):
    async def step(name):
        async with sqlite.transaction(name) as transaction:
            transaction.write(INSERT, name, 1)

    cancelled, other = asyncio.create_task(step("cancelled")), asyncio.create_task(step("other"))
    await asyncio.sleep(0)
    cancelled.cancel()
    await other
    assert cancelled.cancelled()
    assert await notes(sqlite) == {"cancelled": 1, "other": 1}


async def test_a_close_lets_the_steps_that_have_begun_finish(tmp_path):
    """A forced stop closes the store while requests are still in hand."""

    async def step(name):
        async with store.transaction(name) as transaction:
            await asyncio.sleep(0.05)
            transaction.write(INSERT, name, 1)

    async with new_sqlite(tmp_path) as store:
        first = asyncio.create_task(step("first"))
        await asyncio.sleep(0.01)
        second = asyncio.create_task(step("second"))  # It waits behind the first one's commit.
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
