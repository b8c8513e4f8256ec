import json

import pytest

from cutcard_verify.checks.errors import MONEY_FILE_ERRORS, MONEY_HOUSE_ERRORS
from tests.games.vectors import VECTORS
from tests.verifier.money_cases import cases
from tests.verifier.running import verify

FOLDER = VECTORS / "money"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_vector_gets_its_verdict_in_any_order_and_with_repeats(name):
    lines = (FOLDER / name).read_bytes().split(b"\n")
    for arranged in (lines, lines[::-1], lines * 2):
        verdict = verify(b"\n".join(arranged), pem=(FOLDER / "house.pem").read_bytes())
        found = {"exit": verdict.status, "errors": sorted(set(verdict.errors))}
        if verdict.status == 0:
            debits, banks = verdict.report["unsigned_debits"], verdict.report["bank_statements"]
            found["warnings"] = sorted(verdict.warnings)
            found["debits"] = sorted([each["amount"], each["currency"], each["cause"]] for each in debits)
            found["bank"] = banks[0]["currencies"] if banks else {}
        assert (found, verdict.unreadable) == (EXPECTED[name], [])


def test_the_vectors_are_the_cases_and_show_every_error():
    assert {name: verdict for name, (_, verdict) in cases().items()} == EXPECTED
    assert {path.name for path in FOLDER.glob("*.jsonl")} == set(EXPECTED)
    shown = {code for verdict in EXPECTED.values() for code in verdict["errors"]}
    assert shown == {*MONEY_FILE_ERRORS, *MONEY_HOUSE_ERRORS}
