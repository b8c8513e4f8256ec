import asyncio
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from cutcard.base.clock import DAY_MS
from cutcard.base.errors import SetupError
from cutcard.base.settings import Settings
from cutcard.dealer.deadlines import end_overdue_rounds
from cutcard.house.key_changes import KeyKind
from cutcard.house.opening import open_house
from cutcard.recovery import restore as restoring
from cutcard.recovery.restore import restore, restore_in_place
from cutcard.store import migrate
from cutcard.store.connect import open_store
from cutcard.store.postgres_pool import STATEMENT_S
from cutcard_verify.protocol.encoding import hash_text
from tests.recovery.players_view import verify
from tests.recovery.steps import delete_unneeded_files, rotate, sweep, unfreeze
from tests.support.api import Api, refusal


@pytest.mark.parametrize("other_kind", [False, pytest.param(True, marks=pytest.mark.external)])
async def test_a_deck_played_after_the_backup_takes_no_bet_after_the_restore(
    player, backup, restored, other_kind
):
    known = await player.deck_hash()
    file = await backup()
    assert (await player.play({"ante": "10"}))["deck_hash"] == known
    api = await restored(file, player, other_kind=other_kind)
    assert refusal(await player.try_bet({"ante": "10"})) == (409, "house-frozen")
    await unfreeze(api)
    assert refusal(await player.try_bet({"ante": "10"}, deck_hash=known)) == (409, "stale-deck")
    assert (await player.play({"ante": "10"}))["number"] == 1


async def test_unfinished_rounds_get_their_stakes_back_and_nothing_is_revealed(player, backup, restored):
    dealt = await player.bet({"ante": "10", "pair_plus": "5"})
    sealed = await player.bet({"ante": "7"}, "red-dog", client_seed_hash=hash_text("seed"))
    await unfreeze(await restored(await backup(), player))
    assert await player.balance() == {"available": "1000", "held": "0"}
    assert refusal(await player.try_act(dealt, "play")) == (409, "conflict")
    assert refusal(await player.try_act(sealed, "deal", client_seed="seed")) == (409, "conflict")
    assert await player.export() == ""


async def test_a_history_with_everything_verifies_with_just_the_expected_warnings(
    house, api, player, clock, backup, restored, tmp_path
):
    first = await api.first_public_key()

    async def deal():
        return await player.act(
            await player.bet({"ante": "1"}, client_seed_hash=hash_text(str(clock.now))),
            "deal",
            client_seed=str(clock.now),
        )

    settled = await player.play({"ante": "1"})
    await rotate(api, "signing")
    await api.post(f"/v1/rounds/{settled['id']}/reverse", {"reason": "A fault."})
    await api.post(f"/v1/rounds/{(await deal())['id']}/void", {"reason": "A fault."})
    clock.advance(1)
    await deal()
    clock.advance(90 * DAY_MS)
    await end_overdue_rounds(house)
    file = await backup()
    lost = await player.play({"ante": "1"})
    await unfreeze(await restored(file, player))
    await player.play({"ante": "1"})
    expected = (set(), {"voided", "expired", "restored"})
    assert verify(tmp_path, await player.export(), first) == expected
    assert verify(tmp_path, await player.export() + json.dumps(lost["proof"]), first) == expected


async def test_a_feed_reader_skips_nothing_and_is_told_of_the_restore(api, player, backup, restored):
    await api.events()
    await api.deposit(player, "1")
    file = await backup()
    for _ in range(5):
        await api.deposit(player, "2")
    cursor = (await api.get("/v1/events"))["next"]
    after = await restored(file)
    await after.deposit(player, "3")
    events = (await after.get("/v1/events", after=cursor))["events"]
    assert [event["data"].get("amount", event["type"]) for event in events] == ["1", "house.restored", "3"]


async def test_each_restore_has_a_later_epoch_even_by_a_clock_that_went_back(api, clock, backup, restored):
    epochs, file = [(await api.get("/v1/house"))["epoch"]], await backup()
    for step in (DAY_MS, -2 * DAY_MS, 0):
        clock.advance(step)
        epochs.append((await (await restored(file)).get("/v1/house"))["epoch"])
    assert epochs == sorted(set(epochs))


@pytest.mark.parametrize("leaked", [False, True])
async def test_a_restore_follows_rotations_that_came_after_the_backup(
    house, api, player, settings, backup, restored, tmp_path, leaked
):
    await player.seat()
    file = await backup()
    for kind in ("signing", "deck"):
        await rotate(api, kind, leaked)
    await sweep(house)
    assert await delete_unneeded_files(api, settings.keys_dir) == 2
    after = await restored(file, player)
    await unfreeze(after)
    await player.play({"ante": "1"})
    assert await after.get("/v1/keys") == await api.get("/v1/keys")
    assert verify(tmp_path, await player.export(), (settings.keys_dir / "house.pem").read_text()) == (
        set(),
        set(),
    )


@pytest.mark.damages_the_store
async def test_a_house_whose_keys_are_lost_is_restored_with_new_ones(
    player, settings, backup, restored, tmp_path
):
    await player.bet({"ante": "10"})
    file = await backup()
    shutil.rmtree(settings.keys_dir)
    with pytest.raises(SetupError, match="--new-key signing"):
        await restored(file)
    await unfreeze(await restored(file, player, new_keys=list(KeyKind)))
    assert (await player.balance())["available"] == "1000"
    await player.play({"ante": "1"})
    assert verify(tmp_path, await player.export(), (settings.keys_dir / "house.pem").read_text()) == (
        set(),
        set(),
    )


async def test_a_backup_taken_during_play_is_whole_private_and_unchanged_by_a_restore(
    api, settings, backup, restored
):
    players = [await api.new_player() for _ in range(4)]

    async def keep_playing(player):
        for _ in range(8):
            await player.play({"ante": "1"})

    async def back_up_meanwhile():
        await players[0].play({"ante": "1"}, "red-dog")
        return await backup()

    *_, file = await asyncio.gather(*map(keep_playing, players), back_up_meanwhile())
    content = file.read_bytes()
    await restored(file)
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (content, 0o600)
    assert sorted(path.name for path in file.parent.glob("*backup*")) == [file.name]
    deck_key = next(settings.keys_dir.glob("deck-*")).read_text().strip()
    assert not any(
        secret in content for secret in (b"PRIVATE KEY", deck_key.encode(), bytes.fromhex(deck_key))
    )
    with pytest.raises(SetupError, match="never replaces"):
        await backup()


async def test_a_backup_refuses_to_serve_until_it_is_restored(house, settings, backup, tmp_path, clock):
    (tmp_path / "copy").mkdir()
    await backup("copy/cutcard.sqlite3")
    copied = Settings(data_dir=tmp_path / "copy", keys_dir=settings.keys_dir)
    with pytest.raises(SetupError, match="is a backup"):
        async with open_house(copied):
            pass
    await restore_in_place(copied, clock=clock)
    async with open_house(copied) as opened:
        assert await opened.store.value("SELECT frozen FROM house") == 1


async def test_a_restore_never_replaces_a_store(player, settings, backup):
    with pytest.raises(SetupError, match="never replaces"):
        await restore(settings, await backup())
    assert (await player.play({"ante": "1"}))["state"] == "settled"


async def test_what_is_not_a_whole_backup_is_refused_by_name(house, backup, empty_store, tmp_path):
    file, target = await backup(), empty_store()
    whole = file.read_bytes()
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute("UPDATE house SET retired = NULL")
    for content in (b"", b"\x1f\x8b" * 900, whole[: len(whole) // 2], file.read_bytes()):
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(SetupError, match="bad"):
            await restore(target, tmp_path / "bad")
    assert list(target.data_dir.iterdir()) == []


async def test_an_interrupted_restore_leaves_nothing_that_serves_and_can_be_run_again(
    house, backup, empty_store, monkeypatch, clock
):
    file, target = await backup(), empty_store()
    last_step = "copy_tables" if target.database_url else "start_epoch"
    real = getattr(restoring, last_step)

    async def then_interrupt(*arguments):
        await real(*arguments)
        raise InterruptedError(4, "interrupted")

    with monkeypatch.context() as patch, pytest.raises(SetupError, match="interrupted"):
        patch.setattr(restoring, last_step, then_interrupt)
        await restore(target, file, clock=clock)
    assert list(target.data_dir.iterdir()) == []
    if target.database_url:
        with pytest.raises(SetupError, match="has not finished"):
            async with open_house(target):
                pass
    assert (await restore(target, file, clock=clock))["house"] == house.id


@pytest.mark.external
@pytest.mark.parametrize("database_url", [None])
async def test_a_restore_waits_out_a_commit_that_is_slower_than_a_request_may_be(house, backup, empty_store):
    """As when a synchronous standby has a whole store to catch up with."""
    target = empty_store(other_kind=True)
    async with open_store(target, create=True) as store:
        await migrate.migrate(store)
        async with store.transaction() as transaction:
            await transaction.run_script(
                "CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS "
                f"$$ BEGIN PERFORM pg_sleep({STATEMENT_S + 0.5}); RETURN NULL; END $$;"
                "CREATE CONSTRAINT TRIGGER linger AFTER INSERT ON restores INITIALLY DEFERRED "
                "FOR EACH ROW EXECUTE FUNCTION linger();"
            )
    await restore(target, await backup())
    async with open_house(target) as opened:
        assert opened.id == house.id


async def test_an_older_backup_is_migrated(house, backup, restored, monkeypatch):
    file = await backup()
    monkeypatch.setattr(migrate, "MIGRATIONS", [*migrate.MIGRATIONS, "CREATE TABLE later (id TEXT);\n"])
    assert await (await restored(file)).house.store.rows("SELECT * FROM later") == []


async def test_the_commands_lead_from_a_serving_house_to_a_reconciled_one(node, tmp_path):
    async with Api(node.url) as api:
        player = await api.new_player()
        known = await player.deck_hash()
        assert node.run("backup", "monday.sqlite3").returncode == 0
        await api.deposit(player, "5")
        feed = "".join(json.dumps(event) + "\r\n" for event in await api.events())
        (tmp_path / "feed.jsonl").write_bytes(feed.encode("utf-16"))
        assert node.run("restore").returncode == 2
        node.stop()
        # The old store takes the command for a failover, and the backup goes to a new one.
        assert json.loads(node.run("restore", "--in-place").stdout)["refunded_rounds"] == 0
        node.settings |= {"database_url": None, "data_dir": "restored"}
        assert node.run("restore", "monday.sqlite3").returncode == 0
        node.start()
        assert json.loads(node.run("reconcile", "replay", "feed.jsonl").stdout)["replayed"] == 1
        assert "exclusions" in node.run("reconcile", "unfreeze", "withdrawals", "deposits", "keys").stderr
        assert (
            node.run("reconcile", "unfreeze", "withdrawals", "deposits", "keys", "exclusions").returncode == 0
        )
        assert (await player.balance())["available"] == "1005"
        assert (await player.play({"ante": "1"}))["deck_hash"] != known
    assert node.run("audit").returncode == 0
    with closing(sqlite3.connect(tmp_path / "restored/cutcard.sqlite3")) as store:
        assert ("command", "restore") in store.execute("SELECT actor, action FROM operator_acts").fetchall()
