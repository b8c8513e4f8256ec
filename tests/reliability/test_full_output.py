"""A command whose output does not fit on the disk says so, and never passes a part off as the whole."""

import json

import pytest

from tests.games.vectors import VECTORS
from tests.support.api import Api
from tests.support.processes import run_command

VERIFY = ["cutcard-verify", "--key", VECTORS / "house.pem", VECTORS / "proofs/honest-three-card.jsonl"]


@pytest.fixture(autouse=True, params=["", "1"], ids=["buffered", "unbuffered"])
def buffering(request, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", request.param)


@pytest.mark.parametrize(
    ("command", "status"),
    [(["cutcard", "odds", "red-dog", "--par", "csv"], 1), (["cutcard", "shuffles", "3"], 1), (VERIFY, 2)],
)
def test_output_that_lacks_its_last_byte_is_an_error(command, status, tmp_path):
    with (tmp_path / "whole").open("w") as whole, (tmp_path / "cut").open("w") as cut:
        assert run_command(*command, stdout=whole).returncode == 0
        refused = run_command(*command, stdout=cut, room=whole.tell() - 1)
    assert refused.returncode == status
    (line,) = refused.stderr.splitlines()
    assert "File too large" in line


async def test_no_cursor_skips_events_that_were_not_written(new_node, tmp_path):
    node = new_node().start()
    async with Api(node.url) as api:
        await api.new_player()
    first = json.loads(node.run("events").stdout.splitlines()[0])
    with (tmp_path / "events.jsonl").open("w") as file:
        refused = node.run("events", stdout=file, room=len(json.dumps(first)))
    assert refused.returncode == 1
    assert "next:" not in refused.stderr
