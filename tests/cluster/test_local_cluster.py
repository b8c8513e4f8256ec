"""The script behind `make cluster`."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.api import Api, Player
from tests.support.processes import environment, free_port

ROOT = Path(__file__).parents[2]


@pytest.mark.usefixtures("postgres", "redis")
async def test_a_round_crosses_its_two_nodes_and_a_stop_leaves_nothing():
    command = [sys.executable, "-m", "deploy.cluster", "--ports", str(free_port()), str(free_port())]
    with subprocess.Popen(command, cwd=ROOT, env=environment(), stdout=subprocess.PIPE, text=True) as script:
        try:
            _, first_url, second_url = script.stdout.readline().split()
            folder = Path(script.stdout.readline().split(": ")[1].strip())
            started = psutil.Process(script.pid).children()
            async with Api(first_url, key=None) as first, Api(second_url, key=None) as second:
                created = await first.post("/v1/players", {})
                dealt = await Player(first.http, created).bet({"ante": "1"})
                assert (await Player(second.http, created).act(dealt, "play"))["state"] == "settled"
        finally:
            script.terminate()
    assert script.returncode == 0
    assert [process.is_running() for process in started] == [False] * 4
    assert not folder.exists()
