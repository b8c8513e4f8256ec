import json

import pytest

from cutcard_verify.protocol.cut import cut, deck_hash
from tests.games.vectors import VECTORS, read_lines
from tests.verifier.running import verify

HISTORIES = [*sorted(VECTORS.glob("proofs/*")), *sorted(VECTORS.glob("signed/proofs/*"))]


@pytest.mark.parametrize("vector", read_lines("cuts.jsonl"))
def test_cuts(vector):
    assert deck_hash(vector["salt"], vector["deck"]) == vector["deck_hash"]
    assert cut(vector["deck"].split(), vector["salt"], vector["client_seed"]) == vector["cut"].split()


@pytest.mark.parametrize("step", [1, -1], ids=["forwards", "backwards"])
@pytest.mark.parametrize("path", HISTORIES, ids=lambda path: str(path.relative_to(VECTORS)))
def test_proofs(path, step):
    folder, lines = path.parents[1], path.read_bytes().split(b"\n")
    verdict = verify(b"\n".join(lines[::step]), pem=(folder / "house.pem").read_bytes())
    expected = json.loads((folder / "expected.json").read_bytes())[path.name]
    assert (verdict.status, set(verdict.errors)) == (expected["exit"], set(expected["errors"]))
    assert verdict.report["ok"] is (verdict.status == 0)
    if verdict.status == 0:
        assert set(verdict.warnings) == set(expected["warnings"])
