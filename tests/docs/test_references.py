"""Every link, command, option, route and setting that the docs name exists, and none is left out."""

import re
from pathlib import Path

import pytest

from tests.promises.interface import current_interface

ROOT = Path(__file__).parents[2]
PAGES = [
    ROOT / "README.md",
    ROOT / "keys/README.md",
    ROOT / "verifier/README.md",
    *sorted(ROOT.glob("docs/*.md")),
]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def listed(kind):
    return {line.removeprefix(f"{kind} ") for line in current_interface() if line.startswith(f"{kind} ")}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), f"{target}#{anchor}"


@each_page
def test_commands_and_their_options_exist(page):
    commands, options = listed("command"), listed("option")
    for line in re.findall(r"(?:`|^ *|=\S+ )(cutcard [a-z][^`\n#|>]*)", page.read_text(), re.M):
        words = line.split()
        command = " ".join(words[:3]) if " ".join(words[:3]) in commands else " ".join(words[:2])
        assert command in commands, line
        for option in re.findall(r"--[a-z-]+", line):
            assert f"{command} {option}" in options or option == "--help", line


@each_page
def test_routes_exist(page):
    routes = {re.sub(r"{\w+}", "{}", route) for route in listed("route")}
    for route in re.findall(r"`((?:GET|POST|DELETE) /v1/[\w/{}-]+)[`?]", page.read_text()):
        assert re.sub(r"{\w+}", "{}", route) in routes


def test_the_documented_settings_are_those_that_exist():
    documented = set(re.findall(r"CUTCARD_[A-Z_]*[A-Z]", "".join(page.read_text() for page in PAGES)))
    assert documented == listed("setting")


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
