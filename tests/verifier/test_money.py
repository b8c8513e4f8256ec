"""No edit of an export passes or frames the house, and no mix of an honest house's files blames it."""

import json
import random
import re
from pathlib import Path

import pytest

from cutcard_verify.checks.errors import MONEY_FILE_ERRORS, MONEY_HOUSE_ERRORS, blame_for
from cutcard_verify.history.findings import MONEY_WARNINGS
from cutcard_verify.money.members import MONEY_STATEMENTS
from cutcard_verify.protocol.encoding import parse_sum
from tests.verifier.books import Books, spelt
from tests.verifier.house import RESHUFFLED, house
from tests.verifier.money_cases import cases, funded
from tests.verifier.running import run_on, verify
from tests.verifier.test_fuzz import REMOVED, changed, members


def blames(verdict):
    return {blame_for(code) for code in verdict.errors}


@pytest.fixture(scope="module", params=["whole", "continuation"])
def files(request):
    """What the player had kept, and an export with every kind of line."""
    books = funded()
    kept, after = ([], 0) if request.param == "whole" else ([books.statement()], 1)
    books.win().ask().send()
    books.deal(**RESHUFFLED)
    books.others += [house().rotation(house("second")), house().reversal(books.proofs[0])]
    export = books.export(*books.tree("80", "5"), after=after)
    assert verify([*kept, *export]).status == 0
    return kept, export


def test_a_missing_stretch_of_lines_never_passes_and_never_blames_the_house(files):
    kept, export = files
    for start in range(len(export)):
        for end in range(start + 1, len(export) + 1):
            if end - start < len(export):
                verdict = verify([*kept, *export[:start], *export[end:]])
                assert (verdict.status, blames(verdict)) == (1, {"file"}), (start, end)


@pytest.mark.parametrize("files", ["whole"], indirect=True)
def test_a_changed_value_never_passes_and_never_blames_the_house(files):
    kept, export = files
    for index, line in enumerate(export):
        if "record" in line:
            continue  # test_fuzz.py changes every value of a proof.
        for path, value in members(line):
            edited = changed(line, path, another(value))
            verdict = verify([*kept, *export[:index], edited, *export[index + 1 :]])
            assert (verdict.status, blames(verdict)) == (1, {"file"}), (index, path)


def another(value):
    if isinstance(value, str):
        return ("2" if value.startswith("1") else "1") + value[1:]
    if isinstance(value, int):
        return value + 1
    return "text" if value is None else REMOVED


@pytest.mark.parametrize(
    "members",
    [{"number": 0}, {"number": 2**70}, {"reason": "\ud800"}, {"change": {}}, {"time": "now"}, {"more": 1}],
    ids=str,
)
def test_a_misspelt_entry_is_unreadable(members):
    verdict = verify(json.dumps(funded().entries[0] | members).encode())
    assert (verdict.status, verdict.errors, len(verdict.unreadable)) == (2, [], 1)


class Life:
    """An honest house's random history, and all that its player could have kept along the way."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.books = Books().enrol().deposit(1000)
        self.backups, self.kept, self.has_root = [self.books.copy()], [], False
        steps = [self.play, self.play, self.withdraw, self.adjust, self.wait, self.keep, self.keep]
        for step in range(25):
            self.step = step
            self.random.choice([*steps, self.back_up, self.restore, self.count])()

    def play(self):
        self.random.choice([self.books.win, self.books.lose])()

    def withdraw(self):
        waiting = [name for name, (terms, _) in self.books.withdrawals.items() if terms["state"] == "pending"]
        if waiting:
            self.books.send(waiting[0])
        else:
            self.books.ask(f"wdr_{self.step}")

    def adjust(self):
        self.books.post("adjustment", f"adj_{self.step}", available=self.random.choice([-3, 4]))

    def wait(self):
        self.books.wait(200)

    def back_up(self):
        self.backups.append(self.books.copy())

    def restore(self):
        self.books = self.books.restore(self.random.choice(self.backups)).unfreeze()

    def count(self):
        if not self.has_root:
            self.has_root = True
            self.kept.append(self.books.tree(spelt(sum(self.books.balances["USDT"].values()))))

    def keep(self):
        books = self.books
        self.kept.append(self.random.choice([[books.statement()], books.proofs[-1:], books.export()]))


@pytest.mark.parametrize("seed", range(30))
def test_an_honest_house_is_never_blamed(seed):
    life = Life(seed)
    lines = [line for file in life.kept for line in file] + life.books.export()
    life.random.shuffle(lines)
    verdict = verify(lines)
    assert (verdict.status, verdict.errors) == (0, [])
    (bank,) = verdict.report["bank_statements"]
    sums = {name: parse_sum(figure) for name, figure in bank["currencies"]["USDT"].items()}
    rises = sums["opening"] + sums["deposited"] + sums["won"] + sums["credits"]
    falls = sums["lost"] + sums["debits"] + sums["withdrawn"] + sums["fees"]
    assert rises - falls == sums["owed"] == parse_sum(spelt(sum(life.books.balances["USDT"].values())))
    for _ in range(3):
        some = life.random.sample(lines, life.random.randrange(len(lines)))
        assert blames(verify(some)) <= {"file"}


def test_players_are_judged_apart():
    other = Books()
    other.owner["player"] = "plr_b"
    verdict = verify([*funded().win().export(), *other.deposit(7).export()])
    owed = {bank["player"]: bank["currencies"]["USDT"]["owed"] for bank in verdict.report["bank_statements"]}
    assert (verdict.status, owed) == (0, {"plr_a": "110", "plr_b": "7"})


def test_another_keys_statements_accuse_nobody():
    verdict = verify(cases()["win-credited-less.jsonl"][0], pem=house("second").pem.encode())
    assert (set(verdict.errors), verdict.report["bank_statements"]) == (
        {"untrusted-key", "unlinked", "missing"},
        [],
    )


def report_on(name, *options):
    return run_on(cases()[f"{name}.jsonl"][0], *options)


def test_the_report_ends_with_the_bank_statement():
    assert report_on("honest")[1].endswith("""
Bank statement of plr_a, entries 1 to 9, signed 2026-01-01T00:09:00.000Z:
                                     LTC   USDT
  Opening balance                      0      0
  + Deposited                        0.5    100
  + Won                                0     10
  - Lost                               0     20
  + Prizes and other credits           0   5.25
  - Other debits                       0      0
  - Withdrawn                          0   23.5
  - Withdrawal fees                    0    1.5
  The house has signed that it owes  0.5  70.25

OK: every proof and ledger entry holds.
""")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("honest-empty", "The house has signed that it owes nothing."),
        ("honest-included", "The liabilities of 2026-01-01 count 110 USDT for plr_a.\n\n"),
        ("honest-came-later", "count nothing for plr_a.\n  Money that arrived after they were signed"),
        ("honest-inclusion-alone", "The amount was NOT checked"),
        ("adjusted", ":3: 30 USDT, adjustment: A mistake."),
        ("debt-raised", "It claims a debt of                  20"),
        ("win-credited-less", "comes to 10 USDT, but the ledger books 9 USDT"),
        ("wrong-sum", "this statement and the sum of its entries differ by 100 USDT in `available`"),
        ("withdrawal-other-address", "has the address 0xmine, but the player signed 0xother"),
        ("leaf-shrunk", "the tree counts 99 USDT for the player, who was owed 100"),
        ("missing-earlier-statement", "FAILED: some lines are missing or changed."),
    ],
)
def test_the_report_says_what_was_found(name, words):
    assert words in report_on(name)[1]


def test_an_unsigned_debit_fails_only_under_strict():
    assert (report_on("adjusted")[0], report_on("adjusted", "--strict")[0]) == (0, 1)


def test_the_houses_words_stay_text():
    lines = funded().post("adjustment", "adj_1", reason="\x1b[2J\nOK: all is well", available=-1).export()
    report = run_on(lines)[1]
    assert "\x1b" not in report
    assert "\nOK: all is well" not in report


def test_the_manual_has_every_member_and_finding():
    text = (Path(__file__).parents[2] / "docs" / "protocol-money.md").read_text(encoding="utf-8")
    for name, shape in MONEY_STATEMENTS.items():
        assert all(f"`{word}`" in text for word in (name, *shape))
    listed = set(re.findall(r"^\| `([a-z-]+)` \| (file|house) \|", text, re.MULTILINE))
    assert listed == {(code, blame_for(code)) for code in (*MONEY_FILE_ERRORS, *MONEY_HOUSE_ERRORS)}
    assert all(f"`{code}`" in text for code in MONEY_WARNINGS)
