"""Runs PostgreSQL, Redis and two play-money nodes on loopback, until Ctrl+C. Nothing is kept."""

import argparse
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from deploy.processes import HOST, Processes, free_port, interrupt_on_stop_signals


class Cluster:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self.folder = self._new_folder()
        self._processes = Processes(stack, self.folder, stop_s=30)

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
        self._processes.wait_until(lambda: subprocess.run(is_ready).returncode == 0, "PostgreSQL")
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
        self._processes.wait_until(lambda: all('"serving"' in log.read_text() for log in logs), "the nodes")
        return [f"http://{HOST}:{port}" for port in ports]

    def _new_folder(self) -> Path:
        return Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="cutcard-cluster-")))

    def _launch(self, name: str, command: Sequence[object], **options: Any) -> None:
        """In a session of its own, so that Ctrl+C reaches only this script, which stops them in order."""
        self._processes.launch(name, command, start_new_session=True, **options)


def find_binaries() -> tuple[Path, str]:
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    redis = shutil.which("redis-server")
    if initdb is None or redis is None:
        sys.exit("Install PostgreSQL and Redis first. On Debian: apt-get install postgresql redis-server")
    return Path(initdb).resolve().parent, redis


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ports", type=int, nargs="+", default=[8001, 8002], help="one for each node")
    ports = parser.parse_args().ports
    postgres, redis = find_binaries()
    interrupt_on_stop_signals()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        cluster = Cluster(stack)
        urls = cluster.start_nodes(ports, cluster.start_postgres(postgres), cluster.start_redis(redis))
        print(f"Nodes: {' '.join(urls)}\nKeys and logs: {cluster.folder}\nCtrl+C stops them.", flush=True)
        while True:
            signal.pause()


if __name__ == "__main__":
    main()
