"""The manual's commands run, and its figures are the code's."""

import json
import os
import re
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from cutcard_verify.checks.errors import FILE_ERRORS, HOUSE_ERRORS
from cutcard_verify.games.counting import six_card_counts
from cutcard_verify.games.odds import describe_best_play, house_edges
from cutcard_verify.games.shipped import SHIPPED_RULES
from cutcard_verify.history.findings import WARNINGS
from cutcard_verify.protocol import schema
from cutcard_verify.protocol.statements import ACCEPTANCE_V2, ACCOUNT
from tests.games.vectors import VECTORS, game_at, read_lines
from tests.verifier.odd_points import SMALL, P

ROOT = Path(__file__).parents[2]
PROOFS = [*read_lines("proofs/honest-odd-seeds.jsonl"), read_lines("proofs/honest-three-card.jsonl")[1]]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(f"```{language}\n(.*?)```", page(name), re.DOTALL)


def output(folder, *command):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=True
    ).stdout


def save(proof, folder):
    (folder / "p.json").write_text(json.dumps(proof))
    shutil.copy(VECTORS / "house.pem", folder)


@pytest.mark.parametrize("proof", PROOFS)
def test_a_proof_checks_by_hand(proof, tmp_path):
    save(proof, tmp_path)
    deck_hash, cut, signature, record = (
        output(tmp_path, "sh", "-ec", each) for each in blocks("protocol.md", "sh")
    )
    assert deck_hash.split()[0] == proof["commitment"]["statement"]["deck_hash"]
    assert cut.startswith(proof["record"]["dealt"] + " ")
    assert signature == "Verified OK\n"
    assert record.split()[0] == proof["receipt"]["statement"]["previous"]


def test_the_verifiers_examples_run(tmp_path):
    save(PROOFS[0], tmp_path)
    (command,), (program,) = blocks("verifier.md", "sh"), blocks("verifier.md", "python")
    assert output(ROOT, "sh", "-ec", command).endswith("OK: every proof holds.\n")
    assert output(tmp_path, sys.executable, "-c", program).strip() == PROOFS[0]["record"]["dealt"]


def test_the_protocol_lists_every_finding_in_order():
    unsigned, signed = (
        re.findall(r"^\| `([a-z-]+)` \|", page(name).partition("## Verifying")[2], re.MULTILINE)
        for name in ("protocol.md", "protocol-signed.md")
    )
    codes = [*FILE_ERRORS, *HOUSE_ERRORS, *WARNINGS]
    assert unsigned == [code for code in codes if code in unsigned]
    assert {*unsigned, *signed} == set(codes)


def test_the_signed_protocol_lists_every_member_and_every_point_of_small_order():
    text = page("protocol-signed.md")
    tables = {name: schema.STATEMENTS[name] for name in (ACCOUNT, ACCEPTANCE_V2)} | schema.PLAYER_STATEMENTS
    for name, members in tables.items():
        assert all(f"`{word}`" in text for word in (name, *members))
    c = int(re.search("`c = (0x[0-9a-f]+)`", text)[1], 16)
    assert {y for _, y in SMALL} == {0, 1, P - 1, c, P - c}


def test_the_signed_example_runs():
    (command,) = blocks("protocol-signed.md", "sh")
    assert output(ROOT, "sh", "-ec", command).endswith("OK: every proof holds.\n")


@pytest.mark.parametrize("table", SHIPPED_RULES)
def test_the_quoted_edges_and_best_play_are_right(table):
    row = next(line for line in page("games.md").splitlines() if line.startswith(f"| `{table}` |"))
    edges = [f"{float(edge):.2%}" for edge in house_edges(game_at(table)).values()]
    assert re.findall(r"[\d.]+%", row) == edges
    assert describe_best_play(game_at(table)) in row


def test_the_caps_quoted_cost_is_right():
    rules, counts, stake = SHIPPED_RULES["three-card-six-bonus"], six_card_counts(), 100
    cap = int(rules["six_card_max_win"]["USDT"])
    returned = sum(counts[row] * (stake + min(stake * odds, cap)) for row, odds in rules["six_card"].items())
    assert f"the edge is {float(1 - Fraction(returned, stake * counts.total())):.2%}" in page("games.md")
