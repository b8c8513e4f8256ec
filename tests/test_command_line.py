"""What both commands do before any subcommand: the version, the help and the output's encoding."""

import json
import re
from importlib.metadata import version

import pytest

from tests.support.processes import run_command


@pytest.mark.parametrize("command", ["cutcard", "cutcard-verify"])
def test_the_version_is_the_installed_one(command):
    result = run_command(command, "--version")
    assert (result.returncode, result.stdout) == (0, f"{command} {version('cutcard')}\n")


def test_the_help_lists_commands_in_groups_with_serve_and_play_first():
    text = run_command("cutcard", "--help").stdout
    assert re.findall(r"^│ ([a-z][a-z-]*) ", text, re.M)[:2] == ["serve", "play"]
    titles = re.findall(r"^╭─ (\w+(?: \w+)?)", text, re.M)
    assert list(dict.fromkeys(titles)) == ["Options", "Start here", "For players", "For operators"]


def test_redirected_output_is_utf_8_under_a_windows_code_page(new_node, monkeypatch):
    node = new_node().start()
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert node.run("players", "add", "Zoë 東").returncode == 0
    listed = node.run("players", "search").stdout
    assert [player["name"] for player in json.loads(listed)["players"]] == ["Zoë 東"]
