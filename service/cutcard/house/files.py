"""Writes files that must never be seen half made: keys and backups."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def new_file(path: Path, replace: bool = False) -> Iterator[Path]:
    """Yields an empty draft of mode 0600, which is synced and then becomes `path` in one step."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A folder of its own, which takes with it whatever SQLite leaves beside a draft.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".new-") as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        yield draft
        _sync(draft, os.O_RDWR)  # Windows syncs only what is open for writing.
        (os.replace if replace else os.link)(draft, path)
    if os.name == "posix":  # Windows cannot open a folder.
        _sync(path.parent, os.O_RDONLY)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
