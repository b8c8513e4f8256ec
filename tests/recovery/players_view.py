"""What a player concludes from their files."""

import json

from tests.support.processes import run_command


def verify(folder, export, *pinned):
    """The codes of the errors and of the warnings that the installed verifier gives."""
    options = []
    for number, pem in enumerate(pinned):
        (folder / f"pinned-{number}.pem").write_text(pem)
        options += ["--key", folder / f"pinned-{number}.pem"]
    report = json.loads(run_command("cutcard-verify", "--json", *options, "-", stdin=export).stdout)
    assert report["proofs"] > 0
    assert report["unreadable"] == []
    return {error["code"] for error in report["errors"]}, {warning["code"] for warning in report["warnings"]}
