"""`cutcard move`, from a SQLite store that is still being served."""

import pytest
from pydantic import SecretStr

from cutcard.base.errors import SetupError, UnavailableError
from cutcard.house.opening import open_house
from cutcard.store import move as moving
from cutcard.store.connect import open_postgres, open_sqlite
from tests.support.api import Player, refusal
from tests.support.houses import audit_findings, serving
from tests.support.processes import run_command


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def target(postgres):
    return postgres.new_database()


def open_target(settings, url, clock):
    return open_house(settings.model_copy(update={"database_url": SecretStr(url)}), clock)


def run_move(settings, url):
    folders = ["--data-dir", settings.data_dir, "--keys-dir", settings.keys_dir]
    return run_command("cutcard", "move", *folders, database_url=url)


async def move_here(settings, url):
    async def pass_unchecked(_):
        pass

    async with (
        open_sqlite(settings.data_dir, create=False) as source,
        open_postgres(SecretStr(url), 2) as store,
    ):
        await moving.move(source, store, pass_unchecked, print)


async def interrupt_move(settings, url, monkeypatch, step, after):
    real = getattr(moving, step)

    def interrupted(*arguments):
        if after:
            real(*arguments)
        raise InterruptedError

    with monkeypatch.context() as patch, pytest.raises(InterruptedError):
        patch.setattr(moving, step, interrupted)
        await move_here(settings, url)


async def require_unserved(settings, url, clock):
    with pytest.raises(SetupError, match="has not finished"):
        async with open_target(settings, url, clock):
            pass


async def contents(store, tables):
    return {
        table: sorted(repr(tuple(row)) for row in await store.rows(f"SELECT * FROM {table}"))
        for table in tables
    }


async def test_play_goes_on_after_a_move_and_the_old_store_refuses(
    api, house, player, settings, clock, target
):
    await api.new_player({"ETH": "10000.000000000000000001"}, referrer=player.id, name="é🂡")
    await player.play({"ante": "1"})
    await player.shuffle()
    dealt = await player.bet({"ante": "10"})
    page, proofs = await api.get("/v1/events"), await player.export()
    tables = [row[0] for row in await house.store.rows("SELECT name FROM sqlite_master WHERE type = 'table'")]
    tables.remove("high_water")  # It moves when a node starts, which it does only if the row was copied.
    before = await contents(house.store, tables)

    result = run_move(settings, target)
    assert result.returncode == 0, result.stderr
    assert refusal(await player.try_act(dealt, "play")) == (503, "unavailable")
    assert refusal(await player.send("GET", "/v1/balances")) == (503, "unavailable")
    assert refusal(await api.send("GET", "/readyz")) == (503, "unavailable")
    with pytest.raises(UnavailableError, match="moved to PostgreSQL"):
        async with house.transaction():
            pass
    old = run_command("cutcard", "serve", "--port", 0, cwd=settings.data_dir.parent)
    assert old.returncode == 1
    assert "moved to PostgreSQL" in old.stderr

    async with open_target(settings, target, clock) as moved, serving(moved) as new_api:
        assert await contents(moved.store, tables) == before
        player = Player(new_api.http, {"api_key": player.key, "id": player.id, "referral_code": None})
        await player.act(dealt, "play")
        await player.play({"ante": "1"})
        await new_api.new_player()
        await move_here(settings, target)
        assert (await player.export()).startswith(proofs)
        assert len((await player.get("/v1/rounds"))["rounds"]) == 3
        assert (await new_api.get("/v1/events", after=page["next"]))["events"][0]["type"] == "round.settled"
        assert await audit_findings(moved) == []


@pytest.mark.parametrize(
    ("step", "after"), [("_seal", False), ("_seal", True), ("_make_final", False), ("_make_final", True)]
)
async def test_an_interrupted_move_leaves_the_target_shut_and_can_be_repeated(
    house, player, settings, clock, target, monkeypatch, step, after
):
    await player.play({"ante": "1"})
    await interrupt_move(settings, target, monkeypatch, step, after)
    await require_unserved(settings, target, clock)
    await move_here(settings, target)
    async with open_target(settings, target, clock) as moved:
        assert moved.id == house.id
        assert await moved.store.value("SELECT COUNT(*) FROM rounds") == 1
        assert await audit_findings(moved) == []


async def test_only_one_of_two_targets_ever_opens(house, settings, clock, target, postgres, monkeypatch):
    await interrupt_move(settings, target, monkeypatch, "_make_final", after=False)
    await move_here(settings, postgres.new_database())
    for url in (target, postgres.new_database()):
        with pytest.raises(SetupError, match="cannot move twice"):
            await move_here(settings, url)
    await require_unserved(settings, target, clock)


async def test_a_database_with_a_house_is_refused_and_the_old_store_serves_on(
    player, settings, clock, target
):
    async with open_target(settings, target, clock):
        pass
    with pytest.raises(SetupError, match="needs an empty database"):
        await move_here(settings, target)
    assert (await player.play({"ante": "1"}))["state"] == "settled"


@pytest.mark.damages_the_store
async def test_a_store_that_fails_the_audit_stays_where_it_is(api, house, player, settings, target):
    async with house.transaction() as transaction:
        transaction.write("UPDATE balances SET available = '1001'")
    result = run_move(settings, target)
    assert result.returncode == 1
    assert "the move has stopped" in result.stderr
    await api.get("/readyz")
