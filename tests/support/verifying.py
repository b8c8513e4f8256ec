"""Runs the installed verifier as a player would."""

import json

from tests.support.processes import run_command


def verify(folder, public_key, proofs):
    """Its `--json` report."""
    (folder / "pinned.pem").write_text(public_key)
    result = run_command("cutcard-verify", "--key", folder / "pinned.pem", "--json", "-", stdin=proofs)
    report = json.loads(result.stdout)
    assert report["ok"] == (result.returncode == 0)
    return report
