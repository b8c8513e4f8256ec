"""What is installed works outside the checkout. Libraries come from this environment; none is fetched."""

import site
import subprocess
import sys
import venv
from pathlib import Path

import httpx

from tests.games.vectors import VECTORS
from tests.support import processes

ROOT = Path(__file__).parents[1]


def run(*command, cwd):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def install(project, folder, libraries):
    """Builds the project's wheel into a new environment, which also gets the named libraries, or all."""
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder / "dist", cwd=project)
    venv.create(folder / "env", symlinks=True)
    python = folder / "env/bin/python"
    wheel = next((folder / "dist").glob("*.whl"))
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-index",
        wheel,
        cwd=folder,
    )
    packages = next((folder / "env/lib").glob("python*/site-packages"))
    for library in Path(site.getsitepackages()[0]).iterdir():
        if "cutcard" not in library.name and library.name.startswith(libraries or ""):
            (packages / library.name).symlink_to(library)
    return folder / "env/bin"


def test_the_wheel_gives_both_commands_and_the_pages(tmp_path, new_node, monkeypatch):
    commands = install(ROOT, tmp_path, None)
    assert str(tmp_path) in run(
        commands / "python", "-c", "import cutcard; print(cutcard.__file__)", cwd=tmp_path
    )
    monkeypatch.setattr(processes, "COMMANDS", commands)
    node = new_node("--demo").start()
    for path in ("/", "/verify", "/docs", "/v1/tables"):
        assert httpx.get(node.url + path).status_code == 200
    assert node.run("play", "--auto", "2").returncode == 0
    journals = list((tmp_path / "journal").rglob("*.jsonl"))
    run(commands / "cutcard-verify", "--strict", "--key", "keys/house.pem", *journals, cwd=tmp_path)


def test_the_verifier_installs_alone_and_needs_only_cryptography(tmp_path):
    commands = install(ROOT / "verifier", tmp_path, ("cryptography", "cffi", "_cffi"))
    assert not (commands / "cutcard").exists()
    proofs = VECTORS / "proofs/honest-rotation.jsonl"
    run(commands / "cutcard-verify", "--key", VECTORS / "house.pem", proofs, cwd=tmp_path)
