"""`cutcard-verify` on draws."""

import json
import random
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import permutations

import pytest

from cutcard_verify.checks.errors import DRAW_ERRORS
from cutcard_verify.draws import beacon, drum
from cutcard_verify.draws.tickets import format_tickets, total_shares
from cutcard_verify.history.findings import DRAW_WARNINGS
from tests.games.vectors import VECTORS
from tests.giveaways import forger
from tests.giveaways.support import winners_by_the_manual
from tests.verifier.house import house
from tests.verifier.running import run_on, verify
from tests.verifier.test_docs import ROOT, blocks, output, page

DRAWS = VECTORS / "draws"
EXPECTED = json.loads((DRAWS / "expected.json").read_text())
PEM = (DRAWS / "house.pem").read_bytes()
_check_once = cache(beacon.is_round_signature)


@pytest.fixture(autouse=True)
def remembered_checks(monkeypatch):
    monkeypatch.setattr(beacon, "is_round_signature", _check_once)


def vector(name):
    return (DRAWS / name).read_bytes()


@pytest.mark.parametrize("name", sorted(path.name for path in DRAWS.glob("*.jsonl")))
def test_each_vector_gets_its_verdict_in_any_order_and_repeated(name):
    expected, lines = EXPECTED[name], vector(name).splitlines(keepends=True)
    for content in (lines, lines[::-1] * 2):
        found = verify(b"".join(content), pem=PEM)
        assert (found.status, found.errors, found.unreadable) == (expected["exit"], expected["errors"], [])
        assert expected["exit"] or list(found.warnings) == expected["warnings"]


def test_the_forger_still_makes_the_published_vectors():
    def unsigned(lines):
        return [(line["statement"]["type"], line["statement"].get("winners")) for line in lines]

    assert {f"{name}.jsonl": unsigned(lines) for name, (lines, _, _) in forger.cases().items()} == {
        name: unsigned(map(json.loads, vector(name).splitlines())) for name in EXPECTED
    }


def test_quicknets_published_round_verifies_and_nothing_like_it_does():
    assert _check_once(beacon.PUBLIC_KEY, 1000, forger.ROUND_1000)
    assert not _check_once(beacon.PUBLIC_KEY, 1001, forger.ROUND_1000)
    negated, infinity = "94" + forger.ROUND_1000[2:], "c0" + "00" * 47
    for wrong in (negated, infinity, "34" + forger.ROUND_1000[2:], "ff" * 48, "00" + forger.ROUND_1000):
        assert not _check_once(beacon.PUBLIC_KEY, 1000, wrong)


def test_a_signature_moved_off_the_subgroup_is_refused():
    limit = sys.getrecursionlimit()
    from py_ecc import optimized_bls12_381 as curve
    from py_ecc.bls.g2_primitives import G1_to_pubkey, pubkey_to_G1

    sys.setrecursionlimit(limit)
    of_order_three = (curve.FQ(0), curve.FQ(2), curve.FQ(1))
    moved = curve.add(pubkey_to_G1(bytes.fromhex(forger.ROUND_1000)), of_order_three)
    assert curve.is_on_curve(moved, curve.b)
    assert not _check_once(beacon.PUBLIC_KEY, 1000, G1_to_pubkey(moved).hex())


def test_checking_a_signature_leaves_the_recursion_limit_alone():
    program = (
        "import sys; from cutcard_verify.draws import beacon; before = sys.getrecursionlimit(); "
        "beacon.is_round_signature(beacon.PUBLIC_KEY, 1, 'ff' * 48); print(sys.getrecursionlimit() - before)"
    )
    assert output(ROOT, sys.executable, "-c", program) == "0\n"


def test_rounds_are_three_seconds_apart():
    published = 1_692_806_364_000
    assert beacon.round_time(1000) == published
    assert [beacon.first_round_from(published + each) for each in (-2999, 0, 1)] == [1000, 1000, 1001]


def test_without_the_extra_it_says_that_the_beacon_was_not_checked():
    program = "import sys; sys.modules['py_ecc'] = None; import cutcard_verify.__main__"
    command = [sys.executable, "-c", program, "--key", DRAWS / "house.pem", DRAWS / "honest.jsonl"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "signature was NOT checked" in result.stdout and "[draw-beacon-unchecked]" in result.stdout


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        (" PLR_c ", "Yours    62.5, as "),
        (forger.ENTRIES[3][0], f"Yours    {forger.ENTRIES[3][1]}, as {forger.ENTRIES[3][0]}"),
        ("plr_z", "Yours    none"),
    ],
)
def test_a_player_finds_their_tickets(typed, line):
    status, text = run_on(vector("honest.jsonl"), "--player", typed, "--strict", pem=PEM)
    assert status == 0 and line in text and text.endswith("OK: every draw holds.\n")


def test_no_signed_nonsense_in_any_member_crashes_or_passes():
    lines = forger.draw()
    for index, line in enumerate(lines):
        for member in line["statement"].keys() - {"type", "key"}:
            for nonsense in (None, -1, "x", [], [[]], [["x", "1"]], {}):
                if nonsense != line["statement"][member]:
                    changed = house().resign(line, **{member: nonsense})
                    assert verify([*lines[:index], changed, *lines[index + 1 :]]).status, (member, nonsense)


def spin(pages, seed, signature, prizes):
    made = drum.Drum(seed, signature, map(total_shares, pages))
    for index in made.spins(prizes):
        made.take(pages[index])
    return made.winners


def test_the_drum_agrees_with_the_manual_however_the_list_is_paged():
    chance = random.Random(6)
    for _ in range(200):
        shares = [chance.randrange(1, 10 ** chance.choice((1, 38, 90))) for _ in range(chance.randrange(12))]
        entries = [(f"{number:016x}", format_tickets(each)) for number, each in enumerate(shares)]
        size, sources = chance.randrange(1, 6), (chance.randbytes(32).hex(), chance.choice((None, "ab" * 48)))
        pages = [entries[first : first + size] for first in range(0, len(entries), size)]
        assert spin(pages, *sources, 5) == winners_by_the_manual(entries, *sources, 5)


def test_every_share_left_wins_for_exactly_one_number(monkeypatch):
    shares = {"a": 1, "b": 3, "c": 2}
    entries = [(name, format_tickets(each)) for name, each in shares.items()]
    outcomes = Counter()
    for first, winner in enumerate("abbbcc"):
        for second in range(6 - shares[winner]):
            numbers = iter((first, second))
            monkeypatch.setattr(drum, "number_below", lambda *_, numbers=numbers: next(numbers))
            outcomes[tuple(spin([entries[:2], entries[2:]], "", None, 2))] += 1
    assert outcomes == {(one, other): shares[one] * shares[other] for one, other in permutations(shares, 2)}


def test_hashes_that_would_favour_low_numbers_are_passed_over():
    # Plain remainders would put two thirds of these in the lower half.
    limit = 2**513 // 3
    assert 1900 < sum(drum.number_below(limit, str(label)) < limit // 2 for label in range(4000)) < 2100


def test_the_manual_lists_every_finding_and_its_examples_run():
    codes = re.findall(r"^\| `([a-z-]+)` \|", page("draws.md").partition("## Verifying")[2], re.MULTILINE)
    assert codes == ["fork", "link", *DRAW_ERRORS, *DRAW_WARNINGS]
    (command,), (report,) = blocks("draws.md", "sh"), blocks("draws.md", "text")
    assert report in output(ROOT, "sh", "-ec", command)
