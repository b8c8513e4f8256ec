"""What stands around PostgreSQL in production: a streaming standby, PgBouncer and TLS."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.processes import Postgres, free_port, kill_tree, wait_until


def ask(server, sql, url=None):
    command = [server.binaries / "psql", "-XAtq", url or server.url("postgres"), "-c", sql]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def configure(server, **settings):
    """Returns once new connections have the settings."""
    for name, value in settings.items():
        ask(server, f"ALTER SYSTEM SET {name} = '{value}'")
    ask(server, "SELECT pg_reload_conf()")
    wait_until(lambda: ask(server, f"SHOW {name}") == str(value), name)


class Standby(Postgres):
    def __init__(self, primary):
        self.binaries, self.user, self.synced, self.primary = primary.binaries, primary.user, False, primary
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="cutcard-standby-")), free_port()
        if self.user:
            shutil.chown(self.folder, self.user)
        copy = [self.binaries / "pg_basebackup", "-d", primary.url("postgres"), "-D", self.folder]
        subprocess.run([*copy, "-RN", "-c", "fast"], user=self.user, cwd=self.folder, check=True)
        self.start()
        self.catch_up()

    def catch_up(self):
        # A commit, since only that is sure to flush the log up to here.
        ask(self.primary, "SELECT pg_logical_emit_message(true, 'test', '')")
        end = ask(self.primary, "SELECT pg_current_wal_flush_lsn()")
        wait_until(lambda: ask(self, f"SELECT pg_last_wal_replay_lsn() >= '{end}'") == "t", "the standby")

    def promote(self):
        """It has no standby of its own to wait for."""
        configure(self, synchronous_standby_names="")
        assert ask(self, "SELECT pg_promote()") == "t"


def url_of_both(url, second):
    first, _, database = url.rpartition("/")
    return f"{first},127.0.0.1:{second.port}/{database}"


@contextmanager
def session_pooler(server):
    """Yields the port of a PgBouncer in session mode."""
    binary = shutil.which("pgbouncer", path=os.environ["PATH"] + ":/usr/sbin")
    if binary is None:
        pytest.skip("PgBouncer is not installed")
    port = free_port()
    settings, users = server.folder / f"pgbouncer-{port}.ini", server.folder / f"pgbouncer-{port}.users"
    users.write_text('"cutcard" ""\n')
    settings.write_text(
        f"[databases]\n* = host=127.0.0.1 port={server.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"pool_mode = session\nauth_type = trust\nauth_file = {users}\n"
    )
    process = subprocess.Popen([binary, "-q", settings], user=server.user, cwd=server.folder)
    try:
        wait_until(lambda: ask(server, "SELECT 1", f"postgresql://cutcard@127.0.0.1:{port}/postgres"), "it")
        yield port
    finally:
        kill_tree(process)


def turn_tls_on(server):
    """Returns the server's certificate, which is self-signed and names 127.0.0.1 alone."""
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt"
    )
    subprocess.run(command.split(), user=server.user, cwd=server.folder, check=True, capture_output=True)
    configure(server, ssl="on")
    return server.folder / "server.crt"
