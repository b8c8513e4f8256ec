"""Seeded histories of a player's money, with lies that the house signs and lines that go missing."""

from functools import cache

from cutcard_verify.protocol import statements
from tests.verifier.books import ACCOUNTS, round_id
from tests.verifier.house import house
from tests.verifier.money_cases import cases
from tests.verifier.test_fuzz import changed, members
from tests.verifier.test_money import Life, another

CAUSES = ["bet", "raise", "settlement", "void", "deposit", "withdrawal", "withdrawal-sent", "restored-round"]
MONEY_TYPES = (statements.BALANCES, statements.PAYOUT, statements.LIABILITIES, statements.INCLUSION)
ODD_VALUES = [None, 0, -1, 1.5, True, "", "-0", "-1", "1.0", "é", "9" * 30, "9" * 31, "2026-02-30", [], {}]


class CrookedLife(Life):
    """Its house sometimes books nonsense, books nothing, or forgets entries, and signs for it all."""

    def adjust(self):
        books, chance = self.books, self.random
        roll = chance.random()
        if roll < 0.15:
            books.deal()
        elif roll < 0.25:
            self.books = chance.choice(self.backups).copy().wait(chance.choice([0, 1000]))
        else:
            subject = chance.choice(["other", *map(round_id, books.proofs), *books.withdrawals])
            change = {name: chance.choice([-25, -10, 10, 25]) for name in chance.sample(ACCOUNTS, 2)}
            cause, currency = chance.choice([*CAUSES, "other"]), chance.choice(["USDT", "USDT", "LTC"])
            books.post(cause, subject, currency, f"Round {subject} was settled.", **change)


def _lines_of(life):
    return [line for file in life.kept for line in file] + life.books.export()


def _type_of(line):
    return line.get("statement", line)["type"]


def honest(chance):
    return _lines_of(Life(chance.random()))


def thinned(chance):
    return [line for line in honest(chance) if chance.random() < 0.7]


def misbooked(chance):
    return _lines_of(CrookedLife(chance.random()))


def misstated(chance):
    lines = honest(chance)
    return [*lines, _lie_about(lines, chance)[1]]


def altered_vector(chance):
    lines = chance.choice(_vectors())
    truth, lie = _lie_about(lines, chance)
    return [lie, *(line for line in lines if line.get("statement") != truth or chance.random() < 0.5)]


@cache
def _vectors():
    return [lines for lines, _ in cases().values() if any(_type_of(line) in MONEY_TYPES for line in lines)]


def _lie_about(lines, chance):
    """A statement, and the same signed again with one value changed, where possible to another line's."""
    signed = [line["statement"] for line in lines if _type_of(line) in MONEY_TYPES]
    kind = chance.choice(sorted({statement["type"] for statement in signed}))
    statement = chance.choice([each for each in signed if each["type"] == kind])
    path, old = chance.choice([each for each in members(statement) if each[0][0] not in ("type", "key")])
    others = [value for each in signed for at, value in members(each) if at[-1] == path[-1] and value != old]
    lie = changed(statement, path, chance.choice(others or [another(old)]))
    return statement, house().sign(lie["type"], lie)


def misspelt(chance):
    lines = [line for line in honest(chance) if "record" not in line]
    kind = chance.choice(sorted(set(map(_type_of, lines))))
    line = chance.choice([each for each in lines if _type_of(each) == kind])
    return [changed(line, chance.choice(list(members(line)))[0], chance.choice(ODD_VALUES))]
