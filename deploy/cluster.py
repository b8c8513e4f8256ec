"""Runs PostgreSQL, Redis and two play-money nodes on loopback, until Ctrl+C. Nothing is kept."""

import argparse
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"
START_S = 120
STOP_S = 30


class Cluster:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self.folder = self._new_folder()

    def start_postgres(self, binaries: Path) -> str:
        data, port, password = self._new_folder(), free_port(), secrets.token_hex(16)
        user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        (data / "password").write_text(password)
        if user:
            shutil.chown(data, user)
            shutil.chown(data / "password", user)
        initdb = [binaries / "initdb", "-D", "db", "-U", "cutcard", "-E", "UTF8", "-N"]
        initdb += ["-A", "scram-sha-256", "--pwfile", "password"]
        subprocess.run(initdb, user=user, cwd=data, check=True, stdout=subprocess.DEVNULL)
        command = [binaries / "postgres", "-D", "db", "-h", HOST, "-p", port, "-k", ""]
        self._launch("postgres", command, user=user, cwd=data)
        is_ready = [binaries / "pg_isready", "-q", "-h", HOST, "-p", str(port)]
        self._wait_until(lambda: subprocess.run(is_ready).returncode == 0)
        return f"postgresql://cutcard:{password}@{HOST}:{port}/postgres"

    def start_redis(self, binary: str) -> str:
        port, password = free_port(), secrets.token_hex(16)
        (self.folder / "redis.conf").write_text(
            f'bind {HOST}\nport {port}\nsave ""\nrequirepass {password}\n'
        )
        self._launch("redis", [binary, "redis.conf"], cwd=self.folder)
        return f"redis://:{password}@{HOST}:{port}/0"

    def start_nodes(self, ports: Sequence[int], database_url: str, redis_url: str) -> list[str]:
        settings = os.environ | {"CUTCARD_DATABASE_URL": database_url, "CUTCARD_REDIS_URL": redis_url}
        # Named outright, so that a real house's keys folder in the environment is never used.
        serve = [Path(sys.executable).with_name("cutcard"), "serve", "--demo", "--keys-dir", "keys"]
        for number, port in enumerate(ports, start=1):
            self._launch(f"node-{number}", [*serve, "--port", port], env=settings, cwd=self.folder)
        logs = [self.folder / f"node-{number}.log" for number in range(1, len(ports) + 1)]
        self._wait_until(lambda: all('"serving"' in log.read_text() for log in logs))
        return [f"http://{HOST}:{port}" for port in ports]

    def _new_folder(self) -> Path:
        return Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="cutcard-cluster-")))

    def _launch(self, name: str, command: Sequence[object], **options: Any) -> None:
        """In a session of its own, so that Ctrl+C reaches only this script, which stops them in order."""
        with (self.folder / f"{name}.log").open("wb") as log:
            self._processes[name] = process = subprocess.Popen(
                list(map(str, command)), stdout=log, stderr=log, start_new_session=True, **options
            )
        self._stack.callback(stop, process)

    def _wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_S
        while not condition():
            for name, process in self._processes.items():
                if process.poll() is not None:
                    sys.exit(f"{name} ended:\n{(self.folder / f'{name}.log').read_text()}")
            if time.monotonic() > deadline:
                sys.exit(f"The cluster did not start within {START_S} seconds.")
            time.sleep(0.1)


def stop(process: "subprocess.Popen[bytes]") -> None:
    process.send_signal(signal.SIGINT)
    with suppress(subprocess.TimeoutExpired):
        process.wait(STOP_S)
    process.kill()
    process.wait()


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def find_binaries() -> tuple[Path, str]:
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    redis = shutil.which("redis-server")
    if initdb is None or redis is None:
        sys.exit("Install PostgreSQL and Redis first. On Debian: apt-get install postgresql redis-server")
    return Path(initdb).resolve().parent, redis


def interrupt_once(*_: object) -> None:
    on_stop_signals(signal.SIG_IGN)
    raise KeyboardInterrupt


def on_stop_signals(handler: Any) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, handler)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ports", type=int, nargs="+", default=[8001, 8002], help="one for each node")
    ports = parser.parse_args().ports
    postgres, redis = find_binaries()
    on_stop_signals(interrupt_once)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        cluster = Cluster(stack)
        urls = cluster.start_nodes(ports, cluster.start_postgres(postgres), cluster.start_redis(redis))
        print(f"Nodes: {' '.join(urls)}\nKeys and logs: {cluster.folder}\nCtrl+C stops them.", flush=True)
        while True:
            signal.pause()


if __name__ == "__main__":
    main()
