"""Real servers on loopback: private PostgreSQL and Redis, and `cutcard serve` itself."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from tests.support.forking import Fork, can_fork, run_fork

OPERATOR_KEY = "operator-key-for-tests-" + "0" * 16
COMMANDS = Path(sys.executable).parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return result


def environment(**settings):
    """This process's environment, with exactly these CUTCARD_ settings. None leaves one unset."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CUTCARD_")}
    return inherited | {
        f"CUTCARD_{name.upper()}": str(value) for name, value in settings.items() if value is not None
    }


def run_command(
    *arguments,
    cwd=None,
    stdin=None,
    stdout=subprocess.PIPE,
    stderr=subprocess.PIPE,
    room=None,
    fresh=False,
    **settings,
):
    """
    Runs an installed command, such as `cutcard`, to its end. It can write no file past `room` bytes.
    `fresh` starts a new interpreter in place of a fork, for a test of what happens at start-up.
    """
    command = [COMMANDS / arguments[0], *map(str, arguments[1:])]
    if can_fork(command) and not fresh and room is None and stdout == stderr == subprocess.PIPE:
        return run_fork(command, cwd, environment(**settings), stdin or "", timeout=300)
    return subprocess.run(
        command if room is None else ["prlimit", f"--fsize={room}", *command],
        env=environment(**settings),
        cwd=cwd,
        input=stdin,
        stdout=stdout,
        stderr=stderr,
        text=True,
        timeout=300,
    )


def kill_tree(process):
    """SIGKILL for a process that we started, and for its children."""
    with suppress(psutil.NoSuchProcess):
        for member in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


class Postgres:
    def __init__(self, synced=False):
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        if found is None:
            pytest.skip("PostgreSQL is not installed")
        self.binaries = Path(found).resolve().parent
        self.folder = Path(tempfile.mkdtemp(prefix="cutcard-postgres-"))
        self.port = free_port()
        # Killing a process loses nothing that it has handed to the system, so only benchmarks need the syncs.
        self.synced = synced
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        initdb = [
            self.binaries / "initdb",
            "-D",
            self.folder,
            "-U",
            "cutcard",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "-N",
        ]
        subprocess.run(initdb, user=self.user, cwd=self.folder, check=True, capture_output=True)
        self.start()

    def start(self):
        command = [
            self.binaries / "postgres",
            "-D",
            self.folder,
            "-p",
            str(self.port),
            "-h",
            "127.0.0.1",
            "-k",
            "",
        ]
        command += [] if self.synced else ["-F"]
        self.process = None

        def is_ready():
            # After a kill, a start fails until the last of the old processes has gone.
            if self.process is None or self.process.poll() is not None:
                self.process = subprocess.Popen(
                    command, user=self.user, cwd=self.folder, stderr=subprocess.DEVNULL
                )
            return self._psql("SELECT 1").returncode == 0

        wait_until(is_ready, "PostgreSQL")

    def new_database(self, template="template1"):
        name = f"house_{uuid.uuid4().hex}"
        self._psql(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY").check_returncode()
        return self.url(name)

    def drop_database(self, url):
        self._psql(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)").check_returncode()

    def url(self, database):
        return f"postgresql://cutcard@127.0.0.1:{self.port}/{database}"

    def kill(self):
        kill_tree(self.process)

    def remove(self):
        self.process.send_signal(3)  # SIGQUIT: at once, but freeing its shared memory.
        self.process.wait()
        shutil.rmtree(self.folder)

    def _psql(self, sql):
        return subprocess.run(
            [self.binaries / "psql", "-X", self.url("postgres"), "-c", sql], capture_output=True
        )


class Redis:
    def __init__(self):
        if shutil.which("redis-server") is None:
            pytest.skip("Redis is not installed")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(self._is_listening, "Redis")

    def kill(self):
        kill_tree(self.process)

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Node:
    """One `cutcard serve`, run in `folder`, so that its store is folder/data and its keys folder/keys."""

    def __init__(self, folder, *options, fresh=False, **settings):
        self.folder, self.fresh = folder, fresh
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.options = list(map(str, options))
        self.settings = {"operator_key": OPERATOR_KEY, "rate_limit": "off", **settings}
        self.log_path = folder / f"node-{self.port}.log"
        self.process = None

    def launch(self):
        command = [COMMANDS / "cutcard", "serve", "--port", str(self.port), *self.options]
        env = environment(**self.settings)
        self.log_path.touch()
        if can_fork(command) and not self.fresh:
            self.process = Fork(command, self.folder, env, os.devnull, self.log_path, self.log_path)
            return self
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        return self

    def wait_until_ready(self):
        with httpx.Client(verify=False) as http:
            wait_until(lambda: self._is_ready(http), "the node")
        return self

    def start(self):
        return self.launch().wait_until_ready()

    def run(self, *arguments, stdin=None, **settings):
        """Runs `cutcard …` as this node's operator would."""
        settings = {**self.settings, "url": self.url, **settings}
        return run_command("cutcard", *arguments, cwd=self.folder, stdin=stdin, **settings)

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        if self.process and self.process.poll() is None:
            kill_tree(self.process)

    def _is_ready(self, http):
        if self.process.poll() is not None:
            raise RuntimeError(f"the node ended with {self.process.returncode}: {self.log_path.read_text()}")
        with suppress(httpx.TransportError):
            return http.get(f"{self.url}/readyz").status_code == 200
