"""A store that has gone back in time does not deal."""

import asyncio
import shutil
from contextlib import asynccontextmanager

import pytest
from structlog.testing import capture_logs

from cutcard.base.clock import HOUR_MS, system_clock
from cutcard.base.errors import SetupError
from cutcard.base.settings import Settings
from cutcard.events.record import record_event
from cutcard.house.high_water import Mark, mark_path, raise_mark, read_mark
from cutcard.house.opening import open_house
from cutcard.recovery.backup import back_up
from cutcard.recovery.restore import restore, restore_in_place
from cutcard.recovery.worker import tick
from cutcard.store.connect import open_store
from tests.recovery.steps import unfreeze
from tests.support.api import Api, refusal
from tests.support.houses import audit_findings, serving
from tests.support.processes import wait_until

MEND = "cutcard restore --in-place"
ADDRESS = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"


@asynccontextmanager
async def served(settings, *players, clock=system_clock):
    async with open_house(settings, clock) as house, serving(house) as api:
        api.house = house
        for player in players:
            player.http = api.http
        yield api
        assert await audit_findings(house) == []


@pytest.fixture
def copy_by_hand(request, settings, tmp_path):
    """Copies the stopped store, and gives the settings that lead to the copy."""

    def copy():
        if settings.database_url is None:
            return changed(settings, data_dir=shutil.copytree(settings.data_dir, tmp_path / "copy"))
        name = settings.database_url.get_secret_value().rpartition("/")[2]
        return changed(settings, database_url=request.getfixturevalue("postgres").new_database(name))

    return copy


def changed(settings, **changes):
    return Settings(**settings.model_dump() | changes)


async def require_refused(settings):
    with pytest.raises(SetupError, match=MEND):
        async with open_house(settings):
            pass


async def approved_withdrawal(api, player):
    request = {"currency": "USDT", "amount": "100", "address": ADDRESS, "reference": "one"}
    path = f"/v1/withdrawals/{(await player.post('/v1/withdrawals', request))['id']}"
    await api.post(f"{path}/approve")
    return path


async def test_a_copy_that_lacks_one_round_is_refused_until_the_named_command_is_run(
    settings, copy_by_hand, tmp_path
):
    async with served(settings) as api:
        player = await api.new_player()
        known = await player.deck_hash()
    copy = copy_by_hand()
    async with served(settings, player):
        assert (await player.play({"ante": "1"}))["deck_hash"] == known

    for _ in range(5):  # Trying again does not bring it up to the mark.
        await require_refused(copy)
    await back_up(copy, tmp_path / "backup")
    async with served(settings):
        pass

    await restore_in_place(copy)
    async with served(copy, player) as api:
        await unfreeze(api)
        assert await player.deck_hash() != known
        assert (await player.play({"ante": "1"}))["state"] == "settled"
    await require_refused(settings)


async def test_what_a_stale_store_records_hides_no_lost_event(settings, copy_by_hand, clock, tmp_path):
    clock.now = system_clock() - 5 * HOUR_MS
    async with served(settings, clock=clock) as api:
        player = await api.new_player()
    copy = copy_by_hand()
    clock.advance(HOUR_MS)
    async with served(settings, player, clock=clock) as api:
        await approved_withdrawal(api, player)
        feed = await api.events()
    await back_up(copy, tmp_path / "before it is noticed")
    await require_refused(copy)
    async with open_store(copy, create=False) as store, store.transaction() as transaction:
        record_event(transaction, "house.closed", system_clock(), {})  # As background work may.

    await restore_in_place(copy)
    async with served(copy, player) as api:
        assert (await api.post("/v1/reconciliation/events", {"events": feed}))["replayed"] == 2
        assert await player.balance() == {"available": "900", "held": "100"}


async def test_a_claim_and_a_clean_stop_leave_no_lag(settings):
    async with served(settings) as api:
        path, house = await approved_withdrawal(api, await api.new_player()), api.house
        ticks_without_claim = await house.store.value("SELECT ticks FROM high_water")
        await api.post(f"{path}/claim", {"payer": "teller"})
        assert read_mark(mark_path(settings.keys_dir, house.id)).ticks > ticks_without_claim
        ticks_before_stop = await house.store.value("SELECT ticks FROM high_water")
    assert read_mark(mark_path(settings.keys_dir, house.id)).ticks > ticks_before_stop


async def test_a_restore_stops_the_old_store_even_under_a_running_node(settings, empty_store, tmp_path):
    async with served(settings) as api:
        player = await api.new_player()
        path, deck_hash = await approved_withdrawal(api, player), await player.deck_hash()
        await back_up(settings, tmp_path / "backup")
        own_keys = shutil.copytree(settings.keys_dir, tmp_path / "own-keys")

        await restore(changed(empty_store(), keys_dir=own_keys), tmp_path / "backup")  # A rehearsal.
        await tick(api.house)
        await api.get("/readyz")

        await restore(empty_store(), tmp_path / "backup")
        for reply in (
            await api.send("POST", f"{path}/claim", {"payer": "teller"}),
            await player.try_bet({"ante": "1"}, deck_hash=deck_hash),
            await api.send("POST", "/v1/rates", {"rates": {"USDT": "1"}}),
            await api.send("POST", "/v1/players", {}),
            await api.send("GET", "/readyz"),
        ):
            assert refusal(reply) == (503, "unavailable")
            assert MEND in reply.json()["detail"]
    shutil.rmtree(settings.keys_dir / "marks")  # The store has been told, so any node refuses it.
    await require_refused(settings)


@pytest.mark.parametrize("database_url", [None])
async def test_a_folder_that_takes_no_mark_serves_with_one_warning(settings):
    (settings.keys_dir / "marks").touch()  # Permissions would not stop a test that runs as root.
    with capture_logs() as lines:
        async with served(settings) as api:
            await tick(api.house)
            await api.post(f"{await approved_withdrawal(api, await api.new_player())}/claim", {"payer": "a"})
    assert [line["event"] for line in lines].count("keys.mark_not_kept") == 1


async def test_the_marks_file_only_rises_and_a_damaged_one_is_named(tmp_path):
    path = mark_path(tmp_path, "house-1")
    marks = [Mark(epoch, ticks) for epoch in (2, 1) for ticks in (10, 9, 300, 2)]
    await asyncio.gather(*(asyncio.to_thread(raise_mark, path, mark) for mark in marks))
    assert read_mark(path) == Mark(2, 300)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    raise_mark(path, Mark(2, 301))
    assert read_mark(path) == Mark(2, 301)
    for damage in (b"", b"2", b"\xff\xfe"):
        path.write_bytes(damage)
        with pytest.raises(SetupError, match="house-1 cannot be read, or is damaged"):
            read_mark(path)


async def test_sqlite_takes_one_node_whose_mark_outlives_a_kill(new_node, tmp_path):
    node = new_node().start()
    (tmp_path / "alias").symlink_to(tmp_path / "data")
    second = new_node("--data-dir", "alias").launch()
    assert second.process.wait(60) == 1
    assert "Another node is serving" in second.log_path.read_text()
    assert [node.run(*words).returncode for words in (["audit"], ["backup", "backup"])] == [0, 0]
    node.kill()

    shutil.copytree(tmp_path / "data", tmp_path / "copy")
    async with Api(node.start().url) as api:
        path = mark_path(tmp_path / "keys", (await api.get("/v1/house"))["house"])
    started_at = read_mark(path)
    wait_until(lambda: read_mark(path) > started_at, "a tick")
    node.kill()
    stale = new_node("--data-dir", "copy").launch()
    assert stale.process.wait(60) == 1
    assert MEND in stale.log_path.read_text()
    assert node.run("audit", "--data-dir", "copy").returncode == 0
