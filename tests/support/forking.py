"""Starts our commands as forks of a process that has loaded the code already.

A fresh `cutcard serve` spends seconds on imports and on the house edges. A fork is a real process all the
same, with its own id, folder, environment, signals and exit status.
"""

import atexit
import gc
import json
import os
import pkgutil
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryFile

ROOT = Path(__file__).parents[2]
STREAMS = (0, 1, 2)


class Fork:
    """Runs `command` on three open files. It has what tests use of `subprocess.Popen`."""

    def __init__(self, command, cwd, env, stdin, stdout, stderr):
        self.args, self.returncode = list(map(str, command)), None
        ours, theirs = socket.socketpair()
        with ours, theirs:
            descriptors = [file.fileno() for file in (stdin, stdout, stderr, theirs)]
            socket.send_fds(_fork_server(), [b"!"], descriptors)
            ours.sendall(json.dumps([self.args, str(cwd or Path.cwd()), env]).encode())
            ours.shutdown(socket.SHUT_WR)
            self._replies = ours.makefile("rb", buffering=0)
        self.pid = int(self._replies.readline())

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            return self.wait(0)

    def wait(self, timeout=None):
        if self.returncode is None:
            if not select.select([self._replies], [], [], timeout)[0]:
                raise subprocess.TimeoutExpired(self.args, timeout)
            with self._replies:
                self.returncode = int(self._replies.readline())
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def run_fork(command, cwd, env, text, timeout):
    """As `subprocess.run` would, with `text` on standard input and the output captured."""
    with TemporaryFile("w+") as stdin, TemporaryFile("w+") as stdout, TemporaryFile("w+") as stderr:
        stdin.write(text)
        stdin.seek(0)
        fork = Fork(command, cwd, env, stdin, stdout, stderr)
        try:
            fork.wait(timeout)
        finally:
            fork.kill()
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(command, fork.returncode, stdout.read(), stderr.read())


_starting = threading.Lock()


def _fork_server():
    with _starting:
        return _started_server()[0]


@cache
def _started_server():
    """It ends when this process does, which closes its socket."""
    ours, theirs = socket.socketpair()
    with theirs:
        command = [sys.executable, "-m", __name__]
        return ours, subprocess.Popen(command, stdin=theirs, stdout=subprocess.DEVNULL, cwd=ROOT)


def _load_everything():
    for package in map(import_module, ("cutcard", "cutcard_verify")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith("__main__"):
                import_module(module.name)
    for name in ("httpcore", "uvloop", "typer.rich_utils", "anyio._backends._asyncio"):
        import_module(name)
    from cutcard.api.app import create_app
    from cutcard.tables.configuration import configured_tables
    from tests.support.shortcuts import take_shortcuts

    take_shortcuts()
    create_app()
    for table in configured_tables(None).values():
        table.view()


def _reap(*_):
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _serve_forks():
    """Returns only in a fork, with the command that it is to run."""
    requests = socket.socket(fileno=os.dup(0))
    signal.signal(signal.SIGCHLD, _reap)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while descriptors := socket.recv_fds(requests, 1, len(STREAMS) + 1)[1]:
        if os.fork() == 0:
            requests.close()
            return _fork_and_report(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
    os._exit(0)


def _fork_and_report(*descriptors):
    """Only a parent can learn an exit status, so one stays behind to pass it on."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with socket.socket(fileno=descriptors[-1]) as test, test.makefile() as request:
        command = json.load(request)
        if pid := os.fork():
            with suppress(OSError):
                test.sendall(b"%d\n" % pid)
                test.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
            os._exit(0)
    for stream, descriptor in zip(STREAMS, descriptors, strict=False):
        os.dup2(descriptor, stream)
        os.close(descriptor)
    return command


def _become(arguments, folder, environment):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv = arguments
    del sys.path[0]  # The checkout, which `-m` put there.
    sys.modules["__main__"].__spec__, sys.modules["__main__"].__file__ = None, arguments[0]  # For workers.
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout = os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)


def _run(main):
    """Ends as the interpreter would, but without taking every module apart, which is slow."""
    try:
        sys.exit(main())
    except SystemExit as ending:
        if not isinstance(ending.code, int | None):
            raise
        threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(ending.code or 0)


if __name__ == "__main__":
    gc.disable()
    _load_everything()
    scripts = entry_points(group="console_scripts")
    mains = {name: scripts[name].load() for name in ("cutcard", "cutcard-verify")}
    gc.freeze()
    gc.enable()
    _become(*_serve_forks())
    _run(mains[Path(sys.argv[0]).name])
