"""However far a backup or a restore gets before the disk fills, it leaves a whole file or none."""

import asyncio
import json
from functools import partial
from pathlib import Path

import pytest
from structlog.testing import capture_logs

from cutcard.base.errors import SetupError, UnavailableError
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
def full_file():
    with Path("/dev/full").open("wb") as file:
        yield file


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


async def test_a_restore_whose_report_cannot_be_written_says_that_it_stands(
    house, backup, cutcard, tmp_path, full_file
):
    file, folder = await backup(), tmp_path / "restored"
    result = await cutcard("restore", file, "--data-dir", folder, stdout=full_file)
    assert result.returncode == 1
    assert "Restored, and frozen" in result.stderr
    assert (await cutcard("audit", "--data-dir", folder)).returncode == 0


async def test_a_restore_whose_log_cannot_be_written_still_gives_its_report(
    house, backup, cutcard, tmp_path, full_file
):
    result = await cutcard("restore", await backup(), "--data-dir", tmp_path / "restored", stderr=full_file)
    assert json.loads(result.stdout)["house"] == house.id


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (SetupError("Too many clients."), "Too many clients."),
        (UnavailableError("The store is away."), "The store is away."),
        (RuntimeError("may hold a secret"), "RuntimeError"),
    ],
)
async def test_a_fault_after_a_restore_keeps_its_report_and_warns_of_a_stale_key(
    house, settings, backup, empty_store, monkeypatch, in_place, fault, reason
):
    async def fail(*_):
        raise fault

    monkeypatch.setattr(restoring, "copy_key_history", fail)
    file = await backup()
    with capture_logs() as logged:
        report = await (
            restoring.restore_in_place(settings) if in_place else restoring.restore(empty_store(), file)
        )
    assert report["house"] == house.id
    (warning,) = [line for line in logged if line["log_level"] == "warning"]
    assert warning["reason"] == reason
    assert "house.pem" in warning["advice"]


async def test_a_backup_without_room_leaves_nothing(busy_house, backup, cutcard, tmp_path):
    size, folder = (await backup()).stat().st_size, tmp_path / "backups"
    refused = await cutcard("backup", folder / "second.sqlite3", room=size - 8192)
    assert list(folder.iterdir()) == []
    assert refused.returncode == 1
    assert refused.stderr.startswith("cutcard: Cannot write")


async def test_a_backup_needs_no_log_beside_it(house, backup):
    """Bytes 18 and 19 of a SQLite file are 2 in WAL mode, in which a failed last write goes unreported."""
    assert (await backup()).read_bytes()[18:20] == b"\x01\x01"
