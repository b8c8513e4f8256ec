"""`make rehearsal` in a test's own folder, with what is installed already."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from deploy.chains import find_anvil
from deploy.wallet import WHERE, Wallet
from tests.support.processes import COMMANDS, environment, wait_until

ROOT = Path(__file__).parents[2]
INSTALLING = ("chain-packages", ".venv/installed", "node_modules/.package-lock.json")


class Rehearsal:
    def __init__(self, folder, block_seconds, **settings):
        if find_anvil() is None or shutil.which("litecoind") is None:
            pytest.skip("litecoind or anvil is not installed")
        self.folder = folder
        for name, target in {".venv": COMMANDS.parent, "deploy": ROOT / "deploy"}.items():
            (folder / name).symlink_to(target)
        command = ["make", "-f", ROOT / "Makefile", *(f"--old-file={each}" for each in INSTALLING)]
        self.command = [*command, "rehearsal", f"ARGS=--block-seconds {block_seconds}"]
        self.output = folder / "output-of-make"
        with self.output.open("w") as output:
            self.make = subprocess.Popen(
                self.command,
                cwd=folder,
                env=environment(**settings),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                process_group=0,
            )

    def wait_until_ready(self):
        wait_until(lambda: self.make.poll() is not None or "is ready" in self.printed(), "the rehearsal", 400)
        assert self.make.poll() is None, self.printed()
        self.where = json.loads((self.folder / WHERE).read_text())
        self.wallet = Wallet(self.where)
        return self

    def printed(self):
        return self.output.read_text()

    def processes(self):
        return psutil.Process(self.make.pid).children(recursive=True)

    @contextmanager
    def without_its_miner(self):
        """Meanwhile no new block is asked for."""
        [script] = psutil.Process(self.make.pid).children()
        script.suspend()
        try:
            yield
        finally:
            script.resume()

    def end_with(self, number):
        """Signals the process group, and waits for each process that it had. Returns how many there were."""
        started = self.processes()
        os.killpg(self.make.pid, number)
        wait_until(lambda: all(map(_has_ended, started)), "every process to end")
        return len(started)

    def close(self):
        with suppress(ProcessLookupError):
            os.killpg(self.make.pid, signal.SIGKILL)
        self.make.wait()


def _has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
