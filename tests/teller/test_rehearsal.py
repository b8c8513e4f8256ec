"""`make rehearsal`, and the manual's page that starts with it."""

import signal
import subprocess
from contextlib import closing, suppress

import httpx
import psutil
import pytest

from deploy.wallet import WHERE, rpc
from tests.docs.test_walkthroughs import run_shell, shell_blocks
from tests.support.processes import environment, free_port, wait_until
from tests.support.rehearsal import ROOT, Rehearsal

pytestmark = pytest.mark.external


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def check_where(rehearsal):
    where = rehearsal.where
    assert httpx.get(f"{where['url']}/v1/house").json()["nets"] == "test"
    assert httpx.get(f"{where['url']}/v1/sign-up").json()["open"]
    assert rpc(where["litecoin_rpc"], "getbalance") > 1000
    assert rpc(where["litecoin_rpc"], "getconnectioncount") == 0
    assert rpc(where["ethereum_rpc"], "eth_chainId") == hex(31337)
    assert "deploy.wallet send" in rehearsal.printed()
    assert where["operator_key"] not in rehearsal.printed()
    assert (rehearsal.folder / WHERE).stat().st_mode & 0o077 == 0
    assert f"/{WHERE.parent}/" in (ROOT / ".gitignore").read_text().split()

    sockets = [each for process in rehearsal.processes() for each in process.net_connections()]
    assert sum(each.status == psutil.CONN_LISTEN for each in sockets) == 3
    assert {end.ip for each in sockets for end in (each.laddr, each.raddr) if end} == {"127.0.0.1"}


def check_refusals(rehearsal):
    def complaint(*command):
        run = subprocess.run(command, cwd=rehearsal.folder, env=environment(), capture_output=True, text=True)
        assert run.returncode and "Traceback" not in run.stderr
        return run.stderr

    assert "running here already" in complaint(*rehearsal.command)
    assert "Invalid Litecoin address" in complaint(
        ".venv/bin/python", "-m", "deploy.wallet", "send", "1", "ltc", "x"
    )
    for amount in ("1,5", "-1", "1e3", "0.0000001", ""):
        with pytest.raises(ValueError, match="at most 6 decimals"):
            rehearsal.wallet.send(amount, "USDT", rehearsal.wallet.new_address("USDT"))


def test_the_manual_leads_to_a_deposit_and_back_and_a_signal_ends_everything(tmp_path):
    real_store = tmp_path / "real-store"
    with closing(Rehearsal(tmp_path, block_seconds=0.5, data_dir=real_store)) as rehearsal:
        rehearsal.wait_until_ready()
        check_where(rehearsal)
        check_refusals(rehearsal)
        printed = run_shell("".join(shell_blocks("docs/first-deposit.md")), tmp_path, free_port())
        for result in ('"available": "5"', "\n1.999\n", '"covered": true'):
            assert result in printed
        assert '"covered": false' not in printed

        started = rehearsal.processes()
        rehearsal.signal(signal.SIGTERM)
        wait_until(lambda: all(map(has_ended, started)), "every process to end")
    assert len(started) == 5
    assert "Traceback" not in rehearsal.printed()
    assert not (tmp_path / WHERE).exists()
    assert not real_store.exists()


def test_a_start_drops_what_the_last_left_and_a_kill_of_the_group_leaves_no_process(tmp_path):
    left = [tmp_path / WHERE, tmp_path / "rehearsal/house/old"]
    left[1].parent.mkdir(parents=True)
    for path in left:
        path.write_text("{}")
    with closing(Rehearsal(tmp_path, block_seconds=1)) as rehearsal:
        wait_until((tmp_path / "rehearsal/teller").exists, "the house and both nodes to be launched")
        started = rehearsal.processes()
        rehearsal.signal(signal.SIGKILL)
        wait_until(lambda: all(map(has_ended, started)), "every process to end")
    assert len(started) >= 4
    assert not any(path.exists() for path in left)
