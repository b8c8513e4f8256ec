"""The findings, for a player and for a program."""

import json
from collections import Counter
from collections.abc import Iterator

from cutcard_verify.checks.errors import blame_for
from cutcard_verify.command.draw_report import describe_draw
from cutcard_verify.history.findings import EVERY_WARNING, Findings, Place, Problem
from cutcard_verify.protocol.encoding import Json, format_amount

_SHOWN_OF_EACH_CODE = 10

_HEADINGS = {
    "house": "The house's fault. It signed for these, so keep the files as evidence:",
    "file": "Faults in the files. Editing a file or giving the wrong key causes these; they accuse nobody:",
}


def as_json(findings: Findings, status: int) -> Json:
    return {
        "ok": status == 0,
        "proofs": findings.proofs,
        "statements": findings.statements,
        "errors": [
            {"code": error.code, "blame": blame_for(error.code), **_located(error)}
            for error in findings.errors
        ],
        "error_counts": findings.error_counts,
        "warnings": [
            {"code": code, "message": EVERY_WARNING[code], "count": count}
            for code, count in findings.raised_warnings().items()
        ],
        "unreadable": [_located(problem) for problem in findings.unreadable],
        "unreadable_count": findings.unreadable_count,
        "keys": findings.keys,
        "houses": findings.houses,
        "money": {
            currency: {
                "rounds": money.rounds,
                "staked": format_amount(money.staked),
                "returned": format_amount(money.returned),
            }
            for currency, money in sorted(findings.money.items())
        },
        "unknown_rules": [
            {"table": table, "digest": digest, "rules": rules}
            for (table, digest), rules in findings.unknown_rules.items()
        ],
        "draws": findings.draws,
    }


def _located(problem: Problem) -> Json:
    return {"message": problem.message, "file": problem.place.file, "line": problem.place.line}


def as_text(findings: Findings, status: int) -> Iterator[str]:
    sections = [
        _what_was_checked(findings),
        _money(findings),
        *map(describe_draw, findings.draws),
        _errors(findings, "house"),
        _errors(findings, "file"),
        _unreadable(findings),
        _warnings(findings),
    ]
    for section in map(list, sections):
        yield from [*section, ""] if section else ()
    yield _verdict(findings, status)


def describe_place(place: Place) -> str:
    return f"{place.file}:{place.line}" if place.line else place.file


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def _what_was_checked(findings: Findings) -> Iterator[str]:
    if not (findings.proofs or findings.statements):
        return
    others = f" and {_counted(findings.statements, 'signed statement')}" if findings.statements else ""
    yield f"Checked {_counted(findings.proofs, 'proof')}{others}."
    if findings.proofs or not findings.draws:
        yield "  Checks  signatures, rules, links, deck, cut, cards dealt, bets and payouts"
    if findings.draws:
        yield "  Draws   signatures, links, times, ticket list, seed and winners"
    yield from (f"  Key     {key}" for key in findings.keys)
    for house in findings.houses:
        yield f"  House   {house}" + (" (play money)" if house.startswith("demo-") else "")
    if findings.endings:
        yield "  Decks   " + ", ".join(
            f"{count:,} {ending}" for ending, count in findings.endings.most_common()
        )


def _money(findings: Findings) -> Iterator[str]:
    if not findings.money:
        return
    rows = [("Currency", "Rounds", "Staked", "Returned", "Net")]
    for currency, money in sorted(findings.money.items()):
        net = money.returned - money.staked
        amounts = format_amount(money.staked), format_amount(money.returned)
        rows.append((currency, f"{money.rounds:,}", *amounts, "+" * (net > 0) + format_amount(net)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        yield "  ".join(["", name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])


def _errors(findings: Findings, blame: str) -> Iterator[str]:
    errors = [error for error in findings.errors if blame_for(error.code) == blame]
    if errors:
        yield _HEADINGS[blame]
        yield from _first_few(errors, findings.error_counts)


def _unreadable(findings: Findings) -> Iterator[str]:
    if findings.unreadable:
        yield "Not checked, because it could not be read:"
        yield from _first_few(findings.unreadable, Counter(unreadable=findings.unreadable_count))


def _first_few(problems: list[Problem], totals: Counter[str]) -> Iterator[str]:
    shown: Counter[str] = Counter()
    for place, code, message in problems:
        if shown[code] < _SHOWN_OF_EACH_CODE:
            shown[code] += 1
            yield f"  {describe_place(place)}: [{code}] {message}"
    for code, count in shown.items():
        if totals[code] > count:
            yield f"  and {totals[code] - count:,} more [{code}]"


def _warnings(findings: Findings) -> Iterator[str]:
    if warnings := findings.raised_warnings():
        yield "Warnings:"
    for code, count in warnings.items():
        yield f"  [{code}] {EVERY_WARNING[code]}: {count:,}"
        if code == "gap":
            for table, first, last in findings.gaps:
                yield f"    {table}: " + (f"deck {first}" if first == last else f"decks {first} to {last}")
        if code == "unknown-rules":
            for (table, digest), rules in findings.unknown_rules.items():
                yield f"    {table}: " + (
                    json.dumps(rules) if rules else f"no proof shows the rules {digest}"
                )


def _verdict(findings: Findings, status: int) -> str:
    if any(blame_for(code) == "house" for code in findings.error_counts):
        return "FAILED: the house broke the protocol."
    if findings.errors:
        return "FAILED: some lines are not as a trusted key signed them. Check the key, and fetch them again."
    if status == 1:
        return "FAILED: there are warnings, and --strict allows none."
    if status == 2:
        return "INCOMPLETE: " + (
            "some input could not be read." if findings.unreadable else "the input is empty."
        )
    checked = " and ".join(["proof"] * bool(findings.proofs) + ["draw"] * bool(findings.draws))
    if not checked:
        return "OK: the signatures hold, but there was no proof to check."
    return f"OK: every {checked} holds" + (", but see the warnings." if findings.raised_warnings() else ".")
