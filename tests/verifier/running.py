"""Runs the real command, in this process, on files."""

import contextlib
import io
import json
import tempfile
from pathlib import Path

from cutcard_verify.cli import main
from tests.verifier.house import house


def run(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        status = main(list(map(str, arguments)))
    return status, output.getvalue()


def as_lines(values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values).encode()


def run_on(content, *options, pem=None):
    with tempfile.TemporaryDirectory() as folder:
        key, proofs = Path(folder, "house.pem"), Path(folder, "proofs.jsonl")
        key.write_bytes(pem or house().pem.encode())
        proofs.write_bytes(content if isinstance(content, bytes) else as_lines(content))
        return run("--key", key, *options, proofs)


class Verdict:
    def __init__(self, status, output):
        self.status = status
        self.report = json.loads(output)
        self.errors = sorted(error["code"] for error in self.report["errors"])
        self.warnings = {warning["code"]: warning["count"] for warning in self.report["warnings"]}
        self.unreadable = [(each["line"], each["message"]) for each in self.report["unreadable"]]


def verify(content, *options, pem=None):
    """Judge values, or a file's bytes."""
    return Verdict(*run_on(content, "--json", *options, pem=pem))
