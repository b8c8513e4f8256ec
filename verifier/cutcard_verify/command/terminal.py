"""All that reaches the terminal passes through here, so no file can move the cursor or fake a line."""

import io
import os
import sys
import time
from collections.abc import Iterable
from typing import TextIO

_BAR_WIDTH = 30
_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.2


def printable(text: str) -> str:
    """The text with control, direction and other invisible characters spelt out as escapes."""
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def write_lines(lines: Iterable[str], stream: TextIO) -> None:
    stream.writelines(printable(line) + "\n" for line in lines)
    stream.flush()


def buffer_stdout() -> None:
    """Under PYTHONUNBUFFERED, Python silently drops what a full disk cuts off a write."""
    old = sys.stdout
    if isinstance(old, io.TextIOWrapper) and isinstance(old.buffer, io.RawIOBase):
        sys.stdout = os.fdopen(old.fileno(), "w", encoding=old.encoding, errors=old.errors, closefd=False)


def silence_stdout() -> None:
    """After a failed write, keep the interpreter's last flush from failing again."""
    if sys.stdout:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class Progress:
    """A bar on standard error. It is drawn only on a terminal, and only once the work has proved long."""

    def __init__(self, *, enabled: bool) -> None:
        self._next_draw = time.monotonic() + _QUIET_SECONDS if enabled else float("inf")
        self._width = 0

    def is_due(self) -> bool:
        return time.monotonic() >= self._next_draw

    def draw(self, proofs: int, share: float | None) -> None:
        text = f"{proofs:,} proofs"
        if share is not None:
            text = f"[{'#' * round(share * _BAR_WIDTH):{_BAR_WIDTH}}] {share:4.0%}  {text}"
        print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)
        self._width = max(self._width, len(text))
        self._next_draw = time.monotonic() + _REDRAW_SECONDS

    def close(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
