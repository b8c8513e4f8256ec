"""Starts our commands as forks of a process that has loaded the code already.

A fresh `cutcard serve` spends seconds on imports and on the house edges. A fork is a real process all the
same, with its own id, folder, environment, signals and exit status.
"""

import multiprocessing
import os
import subprocess
import sys
import threading
import time
from importlib.metadata import EntryPoint, distribution
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import TemporaryDirectory

_FORK_SERVER = multiprocessing.get_context("forkserver")
_FORK_SERVER.set_forkserver_preload(["tests.support.preloaded"])
_SCRIPTS = distribution("cutcard").entry_points
# An exit status can be read only once, and starting a process reads those of all the others.
_status_lock = threading.Lock()


def _interpreter_settings():
    """The variables that Python reads only when it starts."""
    return {name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "LANG", "LC_"))}


_settings_of_forks = None


def allow_forks():
    """Only pytest calls this. Benchmarks share these helpers, and must measure whole processes."""
    global _settings_of_forks
    _settings_of_forks = _interpreter_settings()


def can_fork(command):
    """Not for a test of another installed copy, nor for one that has changed how Python starts."""
    is_ours = Path(command[0]).parent == Path(sys.executable).parent
    return is_ours and _interpreter_settings() == _settings_of_forks


class Fork:
    """Runs `command` with three paths as its standard streams. It has what tests use of `Popen`."""

    def __init__(self, command, cwd, env, stdin, stdout, stderr):
        self.args = list(map(str, command))
        script = _SCRIPTS[Path(command[0]).name].value
        self._process = _FORK_SERVER.Process(
            target=_run_script, args=(script, self.args, cwd or Path.cwd(), env, stdin, stdout, stderr)
        )
        with _status_lock:
            self._process.start()
        self.pid = self._process.pid
        self.terminate, self.kill = self._process.terminate, self._process.kill

    def poll(self):
        with _status_lock:
            return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        if not wait([self._process.sentinel], timeout):
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()


def run_fork(command, cwd, env, text, timeout):
    """As `subprocess.run` would, with `text` on standard input and the output captured."""
    with TemporaryDirectory() as folder:
        stdin, stdout, stderr = (Path(folder, name) for name in ("stdin", "stdout", "stderr"))
        stdin.write_text(text)
        fork = Fork(command, cwd, env, stdin, stdout, stderr)
        try:
            status = fork.wait(timeout)
        finally:
            fork.kill()
        return subprocess.CompletedProcess(command, status, stdout.read_text(), stderr.read_text())


def _run_script(script, arguments, folder, environment, stdin, stdout, stderr):
    """Runs in the fork."""
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    sys.argv = arguments
    sys.stdin = _reopen(0, stdin, "r")
    sys.stdout = _reopen(1, stdout, "a")
    sys.stderr = _reopen(2, stderr, "a", buffering=1, errors="backslashreplace")
    sys.exit(EntryPoint(arguments[0], script, "console_scripts").load()())


def _reopen(descriptor, path, mode, **options):
    with Path(path).open(mode) as file:
        os.dup2(file.fileno(), descriptor)
    return os.fdopen(descriptor, mode, closefd=False, **options)
