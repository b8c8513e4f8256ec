"""subjects.py against the folders."""

import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from cutcard import subjects
from cutcard.http.app import create_app
from cutcard.http.background import background_work

PACKAGE = Path(subjects.__file__).parent


def test_every_edge_module_is_listed_and_every_listed_one_exists():
    files = [path for edge in get_args(subjects.Edge) for path in PACKAGE.rglob(f"{edge}.py")]
    found = {".".join(path.relative_to(PACKAGE).with_suffix("").parts) for path in files}
    listed = {f"{subject}.{edge}" for subject, edges in subjects.SUBJECTS.items() for edge in edges.split()}
    assert found - {"web.routes"} == listed  # The pages are no part of the API.


async def test_a_missing_worker_stops_the_start(monkeypatch):
    monkeypatch.setitem(subjects.SUBJECTS, "ledger", "worker")
    with pytest.raises(ModuleNotFoundError, match=r"cutcard\.ledger\.worker"):
        async with background_work(house=None):
            pass


def test_the_commands_load_without_the_server():
    program = "import sys, cutcard.cli.main as main; main.create_command(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert {"fastapi", "cutcard.house.house"}.isdisjoint(loaded.stdout.split())


def test_no_route_hides_a_later_one():
    """So the order of the list changes no reply."""
    routes = [route for route in create_app().routes if route.path.startswith("/v1/")]
    hidden = [
        (later.path, earlier.path)
        for place, later in enumerate(routes)
        for earlier in routes[:place]
        if earlier.methods & later.methods and earlier.path_regex.match(later.path)
    ]
    assert hidden == []
