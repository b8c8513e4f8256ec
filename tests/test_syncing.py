"""Windows refuses to sync a file that is open only for reading."""

import os
import stat

import pytest

from cutcard.client.files import write_document
from cutcard.house.files import new_file

fcntl = pytest.importorskip("fcntl")


def test_files_are_synced_through_descriptors_that_can_write(tmp_path, monkeypatch):
    can_write, fsync = [], os.fsync

    def noting_fsync(descriptor):
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            can_write.append(fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY)
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", noting_fsync)
    with new_file(tmp_path / "key") as draft:
        draft.write_text("secret")
    write_document(tmp_path / "state.json", {})
    assert can_write == [True, True]
