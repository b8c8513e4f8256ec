"""`cutcard play` in a real pseudo-terminal."""

import os
import pty
import select
import subprocess
from contextlib import suppress

from tests.support.processes import COMMANDS, environment

_PATIENCE_S = 60


class Terminal:
    def __init__(self, folder, *options, **settings):
        self._ours, theirs = pty.openpty()
        ends = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
        command = [COMMANDS / "cutcard", "play", *options]
        env = environment(**settings) | {"TERM": "xterm"}
        self._process = subprocess.Popen(command, cwd=folder, env=env, start_new_session=True, **ends)
        os.close(theirs)
        self._output = b""
        self._answered = 0

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        try:
            with suppress(OSError):  # Linux ends a pseudo-terminal's output with EIO.
                while not failure and self._read():
                    pass
            self.status = None if failure else self._process.wait(_PATIENCE_S)
        finally:
            self._process.kill()
            self._process.wait()
            os.close(self._ours)

    @property
    def shown(self):
        return self._output.decode(errors="replace")

    def wait_for(self, prompt):
        """All that has been shown since the last answer."""
        while prompt.encode() not in self._output[self._answered :]:
            assert self._read(), self.shown
        return self._output[self._answered :].decode(errors="replace")

    def answer(self, prompt, typed):
        shown = self.wait_for(prompt)
        self._answered = len(self._output)
        os.write(self._ours, f"{typed}\n".encode())
        return shown

    def _read(self):
        assert select.select([self._ours], [], [], _PATIENCE_S)[0], self.shown
        more = os.read(self._ours, 4096)
        self._output += more
        return more


def saved_in(folder):
    return "".join(path.read_text() for path in (folder / "journal").rglob("*") if path.is_file())
