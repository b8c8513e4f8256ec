"""The high-water mark's copy in the keys folder: a file that only ever rises, whichever node writes it."""

import os
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from cutcard.base.errors import SetupError
from cutcard.house.keyring import write_once

_LOCK_WAIT_S = 2


class Mark(NamedTuple):
    epoch: int = 0
    ticks: int = 0


def mark_path(keys_folder: Path, house_id: str) -> Path:
    """In a folder of its own, which can be mounted writable where the keys are not."""
    return keys_folder / "marks" / house_id


def read_mark(path: Path) -> Mark:
    try:
        # Twice, since a read that meets another node's write may mix two marks into one that is too high.
        return min(_parse(path), _parse(path))
    except (FileNotFoundError, NotADirectoryError):
        return Mark()
    except (OSError, ValueError):
        raise SetupError(
            f"{path} cannot be read, or is damaged. Copy it from another node. "
            "Or delete it, and run `cutcard restore --in-place` if the store may be an old copy."
        ) from None


def _parse(path: Path) -> Mark:
    epoch, ticks = map(int, path.read_text("utf-8-sig").split())
    return Mark(epoch, ticks)


def raise_mark(path: Path, mark: Mark) -> None:
    """Overwrites one short line of fixed length, so the file is whole whenever the folder is copied."""
    line = f"{mark.epoch:020} {mark.ticks:020}\n"
    write_once(path, line)
    with FileLock(f"{path}.lock", _LOCK_WAIT_S, mode=0o600), path.open("r+") as file:
        if mark > read_mark(path):
            file.write(line)
            file.truncate()
            os.fsync(file.fileno())
