"""Starts the servers of a local house, and stops them in the reverse order."""

import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"
START_S = 240


class Processes:
    """Each writes to NAME.log in `folder`, and is stopped when `stack` closes: killed after `stop_s`."""

    def __init__(self, stack: ExitStack, folder: Path, stop_s: float) -> None:
        self._stack, self._folder, self._stop_s = stack, folder, stop_s
        self._running: dict[str, subprocess.Popen[bytes]] = {}

    def launch(self, name: str, command: Sequence[object], **options: Any) -> None:
        with (self._folder / f"{name}.log").open("wb") as log:
            self._running[name] = process = subprocess.Popen(
                list(map(str, command)), stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options
            )
        self._stack.callback(_stop, process, self._stop_s)

    def log(self, name: str) -> str:
        return (self._folder / f"{name}.log").read_text()

    def require_running(self) -> None:
        for name, process in self._running.items():
            if process.poll() is not None:
                last_lines = "\n".join(self.log(name).splitlines()[-20:])
                sys.exit(f"{name} ended with {process.returncode}:\n{last_lines}")

    def wait_until(self, condition: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + START_S
        while not condition():
            self.require_running()
            if time.monotonic() > deadline:
                sys.exit(f"Gave up waiting for {what} after {START_S} seconds.")
            time.sleep(0.1)


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def interrupt_on_stop_signals() -> None:
    """Only the first signal interrupts, so that a second cannot cut the stopping short."""

    def interrupt(*_: object) -> None:
        _on_stop_signals(signal.SIG_IGN)
        raise KeyboardInterrupt

    _on_stop_signals(interrupt)


def _on_stop_signals(handler: Any) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, handler)


def _stop(process: "subprocess.Popen[bytes]", seconds: float) -> None:
    process.send_signal(signal.SIGINT)
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    process.kill()
    process.wait()
