"""The lock files hold all that is needed, and work with any package index."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64"}
LINUX = {"sys_platform": "linux", "platform_machine": "x86_64"}


def for_platform(lines, platform):
    return [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(platform)]


@pytest.mark.parametrize("platform", [LINUX, INTEL_MAC], ids=["linux", "intel-mac"])
@pytest.mark.parametrize("project", ["pyproject.toml", "verifier/pyproject.toml"])
def test_the_image_installs_every_dependency_and_every_extra(project, platform):
    (lock,) = re.findall(r"pip install .* -r (\S+)", (ROOT / "Dockerfile").read_text())
    locked = {
        each.name: str(each.specifier).removeprefix("==")
        for each in for_platform((ROOT / lock).read_text().splitlines(), platform)
    }
    declared = tomllib.loads((ROOT / project).read_text())["project"]
    extras = [line for lines in declared["optional-dependencies"].values() for line in lines]
    for needed in for_platform(declared["dependencies"] + extras, platform):
        assert locked[canonicalize_name(needed.name)] in needed.specifier, needed


def test_no_lock_file_names_a_registry():
    for path in ROOT.glob("requirements/*.txt"):
        assert "://" not in path.read_text(), path
    assert '"resolved"' not in (ROOT / "package-lock.json").read_text()


def test_anvil_is_installed_under_any_node():
    """Its binaries need no Node, but ask for 20, and npm leaves them out in silence under Debian 12's 18."""
    packages = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    binaries = [package for name, package in packages.items() if "/anvil-" in name]
    assert binaries
    assert not any("engines" in each for each in binaries), "remove `engines` from these in package-lock.json"
