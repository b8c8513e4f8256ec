"""However far a backup or a restore gets before the disk fills, it leaves a whole file or none."""

import asyncio
import os
from functools import partial

import pytest

from cutcard.errors import UnavailableError
from cutcard.recovery import restore as restoring
from tests.support.processes import run_command

pytestmark = pytest.mark.parametrize("database_url", [None])


@pytest.fixture
async def busy_house(api, house):
    """Its open rounds make a restored store larger than the backup, and its ballast larger than the log."""
    for _ in range(20):
        await (await api.new_player()).bet({"ante": "1"})
    async with house.transaction(exclusive=True) as transaction:
        await transaction.run_script("CREATE TABLE ballast AS SELECT zeroblob(2000000);\n")


@pytest.fixture
def cutcard(settings, tmp_path):
    options = {"cwd": tmp_path, "keys_dir": settings.keys_dir, "data_dir": settings.data_dir}
    return partial(asyncio.to_thread, run_command, "cutcard", **options)


@pytest.mark.parametrize(
    ("spare", "said"), [(-8192, "must have room"), (0, "Cannot write"), (8192, "Cannot write")]
)
async def test_a_restore_without_room_leaves_nothing_and_can_be_run_again(
    busy_house, backup, cutcard, tmp_path, spare, said
):
    file, folder = await backup(), tmp_path / "restored"
    refused = await cutcard("restore", file, "--data-dir", folder, room=file.stat().st_size + spare)
    assert list(folder.iterdir()) == []
    assert refused.returncode == 1
    assert said in refused.stderr.splitlines()[-1]

    assert (await cutcard("restore", file, "--data-dir", folder)).returncode == 0
    assert (await cutcard("audit", "--data-dir", folder)).returncode == 0


async def test_a_restore_whose_report_cannot_be_written_says_that_it_stands(house, backup, cutcard, tmp_path):
    file, folder = await backup(), tmp_path / "restored"
    full = os.open("/dev/full", os.O_WRONLY)
    result = await cutcard("restore", file, "--data-dir", folder, stdout=full)
    os.close(full)
    assert result.returncode == 1
    assert "Restored, and frozen" in result.stderr
    assert (await cutcard("audit", "--data-dir", folder)).returncode == 0


@pytest.mark.parametrize("in_place", [False, True])
async def test_a_fault_after_a_restore_does_not_lose_its_report(
    house, settings, backup, empty_store, monkeypatch, in_place
):
    async def fail(*_):
        raise UnavailableError

    monkeypatch.setattr(restoring, "copy_key_history", fail)
    file = await backup()
    report = await (
        restoring.restore_in_place(settings) if in_place else restoring.restore(empty_store(), file)
    )
    assert report["house"] == house.id


async def test_a_backup_without_room_leaves_nothing(busy_house, backup, cutcard, tmp_path):
    size, folder = (await backup()).stat().st_size, tmp_path / "backups"
    refused = await cutcard("backup", folder / "second.sqlite3", room=size - 8192)
    assert list(folder.iterdir()) == []
    assert refused.returncode == 1
    assert refused.stderr.startswith("cutcard: Cannot write")


async def test_a_backup_needs_no_log_beside_it(house, backup):
    """Bytes 18 and 19 of a SQLite file are 2 in WAL mode, in which a failed last write goes unreported."""
    assert (await backup()).read_bytes()[18:20] == b"\x01\x01"
