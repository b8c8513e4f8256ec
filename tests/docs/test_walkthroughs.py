"""The docs' walk-throughs, run as they are written, on a free port in place of 8000."""

import json
import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.processes import COMMANDS, environment, free_port

ROOT = Path(__file__).parents[2]


def shell_blocks(page):
    return re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.S)


def run_shell(script, folder, port):
    script = script.replace(":8000", f":{port}").replace("cutcard serve", f"cutcard serve --port {port}")
    settings = environment(url=f"http://127.0.0.1:{port}") | {"PATH": f"{COMMANDS}:{os.environ['PATH']}"}
    with (folder / "output").open("w") as output:
        command = ["bash", "-e", "-o", "pipefail", "-c", script]
        shell = subprocess.Popen(
            command, cwd=folder, env=settings, stdout=output, stderr=output, process_group=0
        )
    try:
        status = shell.wait(500)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, 9)
    printed = (folder / "output").read_text()
    assert status == 0, printed
    return printed


def test_the_readme_leads_to_verified_rounds(new_node):
    node = new_node("--demo").start()
    script = shell_blocks("README.md")[1].replace(". .venv/bin/activate", "")
    printed = run_shell(script.rstrip() + " --json --strict > report.json", node.folder, node.port)
    assert json.loads((node.folder / "report.json").read_text())["proofs"] == 5, printed


def test_a_round_with_curl_verifies(new_node):
    node = new_node("--demo").start()
    run_shell(
        shell_blocks("docs/api.md")[0].rstrip() + " --json --strict > report.json", node.folder, node.port
    )
    assert json.loads((node.folder / "report.json").read_text())["proofs"] == 1


def test_statements_and_evidence_with_curl_verify(new_node):
    node = new_node("--demo").start()
    script = shell_blocks("docs/api.md")[0] + shell_blocks("docs/statements.md")[0]
    run_shell(script.rstrip() + " --json --strict > report.json", node.folder, node.port)
    (bank_statement,) = json.loads((node.folder / "report.json").read_text())["bank_statements"]
    assert bank_statement["number"] > bank_statement["after"] == 0


@pytest.mark.slow
def test_the_manual_leads_from_an_empty_folder_to_a_paid_withdrawal_and_a_restored_backup(tmp_path):
    printed = run_shell("".join(shell_blocks("docs/operating.md")), tmp_path, free_port())
    assert printed.count('"state": "sent"') == 2
    assert printed.count("The books and the chains are whole.") == 2


def test_the_documented_bot_plays(new_node):
    node = new_node("--demo").start()
    (node.folder / "bot.py").write_text(
        re.search(r"```python\n(.*?)```", (ROOT / "docs/client.md").read_text(), re.S)[1].replace(
            ":8000", f":{node.port}"
        )
    )
    assert run_shell("python bot.py", node.folder, node.port).count("True\n") == 10
