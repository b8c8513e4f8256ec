"""Private files that are on the disk, whole, by the time a call returns."""

import itertools
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO

from filelock import BaseFileLock, FileLock, Timeout

from cutcard.client.errors import JournalError
from cutcard_verify.protocol.encoding import Json


@contextmanager
def using(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise JournalError(f"Cannot use {path}: {error.strerror or error}.") from error


def lock_folder(folder: Path, wait_s: float) -> AbstractContextManager[BaseFileLock]:
    """Makes the folder where there is none. The system frees the lock if its process dies."""
    with using(folder):
        if not folder.is_dir():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            sync_folder(folder.parent)
        try:
            return FileLock(folder / "lock", mode=0o600, thread_local=False).acquire(timeout=wait_s)
        except Timeout:
            raise JournalError(f"Another client is using {folder}. Close that one first.") from None


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file, of mode 0600, takes its place only if the block ends well."""
    with using(path):
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".new-")
        try:
            with os.fdopen(descriptor, "wb") as draft:
                yield draft
                draft.flush()
                os.fsync(descriptor)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
        sync_folder(path.parent)


def set_aside(folder: Path) -> Path:
    """Renames the folder. The new name holds a +, so it is never taken for a house's own folder."""
    names = (folder.with_name(f"{folder.name}+old-{number}") for number in itertools.count(1))
    with using(folder):
        return folder.rename(next(name for name in names if not name.exists()))


def sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_document(path: Path, document: Json) -> None:
    with replacing(path) as draft:
        draft.write(json.dumps(document, indent=1).encode() + b"\n")


def read_document(path: Path, blank: Json, optional: tuple[str, ...] = ()) -> Json:
    """The saved document, of the same `type` as `blank`, or `blank` where none is saved."""
    with using(path):
        if not path.exists():
            return blank
        try:
            document = json.loads(path.read_bytes())
        except ValueError:
            document = None
    is_our_type = isinstance(document, dict) and document.get("type") == blank["type"]
    if not is_our_type or blank.keys() - document - set(optional):
        raise JournalError(f"{path} is damaged, or from a newer Cutcard. It has been left as it is.")
    return {**blank, **document}
