"""Honest and forged books, each with its verdict written out.

`python -m tests.verifier.money_cases FOLDER` writes them as vectors, under new keys.
"""

import json
import sys
from functools import cache
from pathlib import Path

from cutcard_verify.protocol import statements
from cutcard_verify.protocol.encoding import digest
from tests.verifier.books import Books, round_id
from tests.verifier.house import RESHUFFLED, VOIDED, house
from tests.verifier.running import as_lines

FIGURES = ("opening", "deposited", "won", "lost", "credits", "debits", "withdrawn", "fees", "owed", "debt")


def funded():
    return Books().enrol().deposit(100)


def busy():
    """It owes 70.25 USDT and 0.5 LTC."""
    books = funded().win().lose().ask().send().deposit("0.5", "LTC")
    books.deal(**RESHUFFLED)
    return books.post("prize", "prz_1", withdraw_only="5.25")


def without(lines, kind):
    """Less the first line of that type."""
    index = [line.get("statement", line)["type"] for line in lines].index(kind)
    return lines[:index] + lines[index + 1 :]


def clean(lines, *warnings, taken=(), litecoin=None, **usdt):
    """`taken` has the unsigned debits of USDT, with their causes. The rest is the bank statement."""
    rows = {"LTC": litecoin, "USDT": usdt}
    bank = {code: dict.fromkeys(FIGURES, "0") | row for code, row in rows.items() if row}
    return lines, {
        "exit": 0,
        "errors": [],
        "warnings": sorted([*warnings, *(["unsigned-debit"] if taken else [])]),
        "debits": sorted([amount, "USDT", cause] for amount, cause in taken),
        "bank": bank,
    }


def failed(lines, *errors):
    return lines, {"exit": 1, "errors": sorted(errors)}


def honest():
    books = busy()
    yield (
        "honest",
        clean(
            books.export(),
            litecoin={"deposited": "0.5", "owed": "0.5"},
            deposited="100",
            won="10",
            lost="20",
            credits="5.25",
            withdrawn="23.5",
            fees="1.5",
            owed="70.25",
        ),
    )
    yield "honest-empty", clean(Books().export())

    books = funded()
    first, earlier = books.statement(), books.export()
    later = books.win().wait(600).statement()
    won = {"won": "10", "owed": "110"}
    yield "honest-journal", clean([first, *books.proofs, later], opening="110", owed="110")
    yield "honest-continuation", clean([first, *books.export(after=1)], opening="100", **won)
    yield "honest-two-exports", clean([*earlier, *books.export(after=1)], deposited="100", **won)
    yield "honest-included", clean(books.export(*books.tree("109.5", "0.5")), deposited="100", **won)
    yield "honest-inclusion-alone", clean(books.tree("109.5", "0.5"))

    books = Books()
    empty = books.tree()
    yield "honest-came-later", clean(books.deposit(100).export(*empty), deposited="100", owed="100")

    # The proof was read after the statement's snapshot, in which the round was still open.
    books = funded()
    lines = books.bet(books.deal()).export(decks={})
    yield "honest-open-round", clean(lines, deposited="100", owed="100")

    books = funded().ask().post("withdrawal-release", "wdr_1", available=25, held=-25).ask("wdr_2")
    yield "honest-released-and-waiting", clean(books.export(), deposited="100", owed="100")

    books = funded()
    proof = books.deal(**VOIDED)
    lines = books.bet(proof).settle(proof, "void", available=20).export()
    yield "honest-void", clean(lines, "voided", deposited="100", owed="100")

    books = funded()
    behind = books.statement(time=books.copy().wait(61).now)
    yield "honest-slow-clock", clean([behind, books.deposit(1).statement()], opening="101", owed="101")

    books = Books()
    root = books.root()
    following = books.wait(24 * 60).root(number=2, previous=digest(root["statement"]))
    yield "honest-roots", clean([root, following, books.wait(72 * 60).root(number=4, previous="0" * 64)])


def debited():
    books = funded().post("adjustment", "adj_1", reason="A mistake.", available=-30)
    lines = books.export()
    yield "adjusted", clean(lines, taken=[("30", "adjustment")], deposited="100", debits="30", owed="70")

    books = funded().lose().post("deposit-reversal", "dep_0", reason="Reorg.", available=-80, debt=20)
    figures = {"deposited": "100", "lost": "20", "debits": "80", "debt": "20"}
    yield "debt-raised", clean(books.export(), taken=[("100", "deposit-reversal")], **figures)

    figures = {"deposited": "100", "debits": "30", "owed": "70"}
    books = funded().post("new-cause", "x", available=-30, debt=-30)
    lines = books.export()
    yield "false-debt-repaid", clean(lines, taken=[("30", "new-cause")], debt="-30", **figures)

    books = funded().win()
    books.others.append(house().reversal(books.proofs[0]))
    lines = books.post("reversal", round_id(books.proofs[0]), reason="malfunction", available=-10).export()
    figures = {"deposited": "100", "won": "10", "debits": "10", "owed": "100"}
    yield "reversed", clean(lines, "voided", taken=[("10", "reversal")], **figures)

    figures = {"deposited": "100", "withdrawn": "23.5", "fees": "1.5", "owed": "75"}
    for name, signer in {"withdrawal-unsigned": None, "withdrawal-by-another-key": "other"}.items():
        yield (
            name,
            clean(funded().ask(by=signer).send().export(), taken=[("25", "withdrawal-sent")], **figures),
        )


def restored():
    backup = funded().ask().send()
    paid = {"deposited": "100", "withdrawn": "23.5", "fees": "1.5"}
    lines = [backup.statement(), *backup.restore(backup).unfreeze().export()]
    yield "restored-whole", clean(lines, "restored", owed="75", **paid)

    backup = funded()
    lost = backup.copy().deposit(40)
    books = lost.restore(backup).unfreeze().deposit(50)
    lines = [lost.statement(), *books.export()]
    yield (
        "restored-deposit-lost",
        clean(lines, "restored", taken=[("40", "restore")], deposited="150", owed="150"),
    )
    lines = [lost.statement(), *lost.restore(backup).deposit(40).unfreeze().lose().export()]
    yield "restored-deposit-replayed", clean(lines, "restored", deposited="140", lost="20", owed="120")

    books = lost.restore(backup).post("adjustment", "adj_1", available=-7).unfreeze()
    taken = [("7", "adjustment"), ("40", "restore")]
    yield (
        "restored-and-adjusted",
        clean(
            [*lost.export(), *books.export()], "restored", taken=taken, deposited="100", debits="7", owed="93"
        ),
    )

    proof = backup.deal()
    lost = backup.bet(proof).copy().settle(proof, available=30)
    backup.proofs.clear()
    books = lost.restore(backup).settle(proof, "void", available=20)
    lines = [proof, *books.export()]
    yield (
        "restored-win-lost",
        clean(lines, "restored", taken=[("10", "restore")], deposited="100", owed="100"),
    )
    books.post("restored-round", "lst_1", reason=f"Round {round_id(proof)} was settled.", available=10)
    lines = [proof, *books.unfreeze().export()]
    yield "restored-win-replayed", clean(lines, "restored", deposited="100", credits="10", owed="110")

    yield "restored-two-roots", clean([backup.root(), books.root()], "restored")

    backup = funded().wait(600)
    root, inclusion = backup.tree("100")
    lines = [root, house().resign(inclusion, epoch=backup.restore(backup).epoch)]
    yield "restored-older-root", clean(lines, "restored")


def damaged():
    books = busy()
    lines = books.export(books.root())
    edited = [lines[0], lines[1] | {"reference": "edited"}, *lines[2:]]
    yield "edited-entry", failed(edited, "unlinked", "missing")
    yield "added-entry", failed([*lines, books.deposit(1).entries[-1]], "unlinked")
    yield "missing-middle-entry", failed(lines[:2] + lines[3:], "unlinked", "missing")
    yield "missing-last-line", failed(lines[:-1], "unlinked", "missing")
    yield "missing-all-but-first-line", failed(lines[:1], "missing")
    kinds = {
        "first-line": statements.EXPORT,
        "first-entry": statements.ENTRY,
        "proof": statements.PROOF,
        "payout": statements.PAYOUT,
        "request": statements.WITHDRAWAL,
        "account": statements.ACCOUNT,
        "root": statements.LIABILITIES,
    }
    for name, kind in kinds.items():
        yield f"missing-{name}", failed(without(lines, kind), "missing")
    yield "missing-earlier-statement", failed(funded().win().export(after=1), "missing")
    yield "missing-deck", failed(funded().export(decks={"red-dog": 2}), "missing")
    yield "missing-root-of-inclusion", failed(funded().tree("100")[1:], "missing")
    books = funded().post("settlement", "rnd_invented", available=-10)
    yield "round-with-no-proof", failed([*books.entries, books.statement()], "missing")


def miscounted():
    books = funded()
    first, second = books.copy().deposit(1), books.copy().deposit(2)
    yield "two-heads", failed([first.statement(), second.statement()], "ledger-fork")
    yield "deposit-denied", failed([first.statement(), *second.deposit(3).export()], "ledger-fork")
    yield "ledger-shrank", failed([first.statement(), books.wait(62).statement()], "ledger-fork")
    yield "no-head", failed([books.statement(head=None)], "ledger-fork")
    for name, members in {"number": {"number": 3}, "player": {"player": "plr_b"}}.items():
        lines = funded().post("grant", "x", members=members, available=1).export()
        yield f"entry-with-another-{name}", failed(lines, "ledger-fork")

    books = funded()
    yield "wrong-sum", failed(books.export(balances={}), "ledger-sum")
    yield "two-balances", failed([books.statement(), books.statement(balances={})], "ledger-sum")
    earlier = books.statement()
    books.deposit(5).balances["USDT"]["available"] = 104
    yield "wrong-sum-since", failed([earlier, *books.export(after=1)], "ledger-sum")


def misbooked():
    yield "win-credited-less", failed(funded().win(available=29).export(), "booking")
    yield "win-credited-nothing", failed(funded().win(available=20).export(), "booking")
    yield "win-left-held", failed(funded().win(available=20, held=0).export(), "booking")
    yield "win-not-playable", failed(funded().win(available=20, withdraw_only=10).export(), "booking")
    yield "win-with-a-debt", failed(funded().win(debt=5).export(), "booking")
    yield "win-in-another-currency", failed(funded().win(currency="LTC").export(), "booking")
    yield "bet-takes-money", failed(funded().post("bet", "rnd_open", available=-1).export(), "booking")

    books = funded().lose()
    lines = books.post("settlement", round_id(books.proofs[0]), available=-20).export()
    yield "loss-booked-twice", failed(lines, "booking")

    # The first booking is before the statement that the export goes on from.
    books = funded().lose()
    later = books.restore(books).unfreeze()
    for name, each in {"loss-booked-again": books, "loss-booked-again-after-a-restore": later}.items():
        kept = each.statement()
        lines = each.post("settlement", round_id(each.proofs[0]), available=-20).export(after=3)
        yield name, failed([kept, *lines], "booking")

    books = funded()
    before, proof = books.statement(), books.deal()
    yield "win-never-booked", failed(books.export(), "booking")
    yield "win-never-booked-journal", failed([before, proof, books.statement()], "booking")
    yield "win-kept-open", failed(books.bet(proof).wait(60).export(decks={}), "booking")

    books = funded()
    proof = books.deal(repeats_deck=True)
    books.bet(proof).settle(proof, available=30).deal()
    yield "two-rounds-one-id", failed(books.export(), "booking")


def mispaid():
    asked = {"address": "0xother", "amount": "20", "fee": "1", "currency": "LTC", "reference": "other"}
    for member, value in (asked | {"player": "plr_b", "house": "other", "signature": "00" * 64}).items():
        lines = funded().ask(asked={member: value}).send().export()
        yield f"withdrawal-other-{member}", failed(lines, "withdrawal")
    cheats = {
        "takes-more": funded().ask().send(available=-1),
        "holds-more": funded().ask(held=26),
        "taken-twice": funded().ask().send().send(held=0, available=-25),
        "taken-unsent": funded().ask().send(state="rejected"),
        "taken-on-release": funded().ask(state="sent").post("withdrawal-release", "wdr_1", held=-25),
        "taken-in-another-currency": funded().ask().send(currency="LTC"),
        "request-used-twice": funded().ask().ask("wdr_2", asked={"reference": "wdr_1"}, reference="wdr_1"),
    }
    for name, books in cheats.items():
        yield f"withdrawal-{name}", failed(books.export(), "withdrawal")


def understated():
    books = funded()
    trees = {
        "left-out": (books.tree(), "inclusion-amount"),
        "leaf-shrunk": (books.tree("60", "39"), "inclusion-amount"),
        "leaf-of-another-player": (books.tree("100", hashed={"player": "plr_b"}), "inclusion-path"),
        "leaf-counted-twice": (books.tree("50", "50", salt="ab" * 32), "inclusion-path"),
        "negative-neighbour": (books.tree("60", "40", neighbour="-50"), "negative"),
        "negative-leaf": (books.tree("110", "-10"), "negative"),
        "leaf-on-another-chain": (Books().deposit(1).tree("1"), "ledger-fork"),
        "leaf-stale": (Books().wait(62).tree(), "inclusion-stale"),
    }
    for name, (tree, error) in trees.items():
        yield name, failed([books.statement(), *tree], error)
    earlier = books.tree("99")
    yield "leaf-shrunk-before-entries", failed(books.win().export(*earlier), "inclusion-amount")
    stale = Books().wait(62).tree()
    yield "leaf-stale-by-an-entry", failed(books.wait(120).export(*stale), "inclusion-stale")

    root, inclusion = books.tree("100")
    top = root["statement"]["currencies"]["USDT"] | {"total": "500"}
    root = house().resign(root, currencies={"USDT": top})
    lines = [root, house().resign(inclusion, root=digest(root["statement"]))]
    yield "total-understated", failed(lines, "inclusion-path")
    # Roots of different epochs never conflict, so a made-up one would let each player have their own.
    root, inclusion = books.copy().wait(61).tree("100")
    root = house().resign(root, epoch="2025-01-01T00:00:00.000Z")
    lines = [root, house().resign(inclusion, root=digest(root["statement"]))]
    yield "root-of-an-ended-epoch", failed(lines, "inclusion-path")
    yield "negative-total", failed([books.root({"USDT": top | {"total": "-1"}})], "negative")

    first, tomorrow = books.root(), books.copy().wait(24 * 60)
    link = {"number": 2, "previous": digest(first["statement"])}
    forks = {
        "two-roots-for-a-day": [first, books.root(**link)],
        "two-roots-with-a-number": [first, tomorrow.root()],
        "roots-unlinked": [first, tomorrow.root(number=2, previous="0" * 64)],
        "roots-out-of-order": [tomorrow.root(), books.root(number=3, previous="0" * 64)],
        "root-dated-another-day": [books.root(day="2026-01-02")],
        "root-with-no-previous": [books.root(number=2)],
    }
    for name, lines in forks.items():
        yield name, failed(lines, "root-fork")


@cache
def cases():
    groups = honest, debited, restored, damaged, miscounted, misbooked, mispaid, understated
    return {f"{name}.jsonl": case for group in groups for name, case in group()}


def write_vectors(folder):
    folder.mkdir()
    (folder / "house.pem").write_text(house().pem)
    for name, (lines, _) in cases().items():
        (folder / name).write_bytes(as_lines(lines))
    rows = [f" {json.dumps(name)}: {json.dumps(verdict)}" for name, (_, verdict) in cases().items()]
    (folder / "expected.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    write_vectors(Path(sys.argv[1]))
