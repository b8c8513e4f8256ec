"""The findings, for a player and for a program."""

import json
from collections import Counter
from collections.abc import Iterator

from cutcard_verify.checks.errors import MONEY_FILE_ERRORS, blame_for
from cutcard_verify.command.draw_report import describe_draw
from cutcard_verify.command.money_report import aligned, describe_bank_statement, describe_inclusion
from cutcard_verify.history.findings import EVERY_WARNING, Findings, Place, Problem
from cutcard_verify.protocol.encoding import Json, format_amount

_SHOWN_OF_EACH_CODE = 10
_SHOWN_OF_A_SUMMARY = 1000

_HEADINGS = {
    "house": "The house's fault. It signed for these, so keep the files as evidence:",
    "file": "Faults in the files. Editing a file or giving the wrong key causes these; they accuse nobody:",
}
_WRONG_KEY = (
    "FAILED: [untrusted-key] the key that you gave did not sign these files; use the one beside your "
    "client's journal, or press Download key where you played."
)


def as_json(findings: Findings, status: int) -> Json:
    """For `--json`. `Findings` says what each member counts. Line 0 stands for a whole file."""
    return {
        "ok": status == 0,
        "proofs": findings.proofs,
        "statements": findings.statements,
        "signed_rounds": findings.signed_rounds.total(),
        "evidence": [
            {"code": code, "summary": summary, "file": place.file, "line": place.line}
            for place, code, summary in findings.complaints
        ],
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
        "entries": findings.entries,
        "unsigned_debits": [
            {
                "player": debit.player,
                "currency": debit.currency,
                "amount": format_amount(debit.amount),
                "cause": debit.cause,
                "reason": debit.reason,
                "file": debit.place.file,
                "line": debit.place.line,
            }
            for debit in findings.debits
        ],
        "inclusions": findings.inclusions,
        "bank_statements": findings.bank_statements,
    }


def _located(problem: Problem) -> Json:
    return {"message": problem.message, "file": problem.place.file, "line": problem.place.line}


def as_text(findings: Findings, status: int) -> Iterator[str]:
    if _is_wrong_key(findings):
        sections = [_unreadable(findings)]
    elif _is_one_wrong_file(findings):
        sections = []
    else:
        sections = [
            _what_was_checked(findings),
            _money(findings),
            *map(describe_draw, findings.draws),
            _errors(findings, "house"),
            _errors(findings, "file"),
            _unreadable(findings),
            _warnings(findings),
            *map(describe_inclusion, findings.inclusions),
            *map(describe_bank_statement, findings.bank_statements),
        ]
    for section in map(list, [_complaints(findings), *sections]):
        yield from [*section, ""] if section else ()
    yield _verdict(findings, status)


def describe_place(place: Place) -> str:
    return f"{place.file}:{place.line}" if place.line else place.file


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def _is_wrong_key(findings: Findings) -> bool:
    return 0 < findings.error_counts["untrusted-key"] == findings.proofs + findings.statements


def _is_one_wrong_file(findings: Findings) -> bool:
    return findings.unreadable_count == 1 and not (
        findings.proofs or findings.statements or findings.other_lines
    )


def _complaints(findings: Findings) -> Iterator[str]:
    if findings.complaints:
        yield "The file says (its own words, which nobody signed):"
    for place, _, summary in findings.complaints[:_SHOWN_OF_EACH_CODE]:
        yield f"  {describe_place(place)}: {summary[:_SHOWN_OF_A_SUMMARY]}"


def _what_was_checked(findings: Findings) -> Iterator[str]:
    if not (findings.proofs or findings.statements):
        return
    others = f" and {_counted(findings.statements, 'signed statement')}" if findings.statements else ""
    yield f"Checked {_counted(findings.proofs, 'proof')}{others}."
    if findings.proofs or not findings.draws:
        yield "  Checks  signatures, rules, links, deck, cut, cards dealt, bets and payouts"
    if findings.draws:
        yield "  Draws   signatures, links, times, ticket list, seed and winners"
    if findings.entries:
        yield f"  Ledger  links, sums, rounds and withdrawals; entries: {findings.entries:,}"
    yield from (f"  Key     {key}" for key in findings.keys)
    for house in findings.houses:
        yield f"  House   {house}" + (" (play money)" if house.startswith("demo-") else "")
    if findings.endings:
        yield "  Decks   " + ", ".join(
            f"{count:,} {ending}" for ending, count in findings.endings.most_common()
        )
    if keys := findings.signed_rounds:
        rounds = _counted(findings.endings.total() - findings.endings["reshuffled"], "round")
        signer = f"the play key {next(iter(keys))}" if len(keys) == 1 else _counted(len(keys), "play key")
        yield f"  Signed  {keys.total():,} of {rounds}, by {signer}"


def _money(findings: Findings) -> Iterator[str]:
    if not findings.money:
        return
    rows = [("Currency", "Rounds", "Staked", "Returned", "Net")]
    for currency, money in sorted(findings.money.items()):
        net = money.returned - money.staked
        amounts = format_amount(money.staked), format_amount(money.returned)
        rows.append((currency, f"{money.rounds:,}", *amounts, "+" * (net > 0) + format_amount(net)))
    yield from aligned(rows)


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
        yield from (f"    {cause}" for cause in _causes(findings, code))


def _causes(findings: Findings, warning: str) -> Iterator[str]:
    match warning:
        case "gap":
            for table, first, last in findings.gaps:
                yield f"{table}: " + (f"deck {first}" if first == last else f"decks {first} to {last}")
        case "rekeyed":
            for player, kind, keys in findings.changed_keys:
                yield from (f"{player}: {kind} key {key}" for key in keys[:_SHOWN_OF_EACH_CODE])
        case "unsigned-debit":
            for place, _, currency, amount, cause, reason in findings.debits:
                taken = f"{format_amount(amount)} {currency}"
                yield f"{describe_place(place)}: {taken}, {cause}: {reason[:_SHOWN_OF_A_SUMMARY]}"
        case "unknown-rules":
            for (table, digest), rules in findings.unknown_rules.items():
                yield f"{table}: " + (json.dumps(rules) if rules else f"no proof shows the rules {digest}")


def _verdict(findings: Findings, status: int) -> str:
    if any(blame_for(code) == "house" for code in findings.error_counts):
        return "FAILED: the house broke the protocol."
    if _is_wrong_key(findings):
        return _WRONG_KEY
    if findings.error_counts.keys() == {"player-key"}:
        return "FAILED: another key signed some of these bets. Unless you once had it, they are not yours."
    if findings.errors and findings.error_counts.keys() <= set(MONEY_FILE_ERRORS):
        return "FAILED: some lines are missing or changed. Fetch them again, or add the earlier export."
    if findings.errors:
        return "FAILED: some lines are not as a trusted key signed them. Check the key, and fetch them again."
    if status == 1:
        return "FAILED: there are warnings, and --strict allows none."
    if _is_one_wrong_file(findings):
        return f"INCOMPLETE: {describe_place(findings.unreadable[0].place)}: {findings.unreadable[0].message}"
    if status == 2:
        return "INCOMPLETE: " + (
            "some input could not be read." if findings.unreadable else "the input is empty."
        )
    return _verdict_without_failure(findings)


def _verdict_without_failure(findings: Findings) -> str:
    if not (findings.proofs or findings.statements):
        return "NOTHING TO CHECK: the house signed none of these lines."
    if findings.complaints:
        return "UNPROVED: the signatures hold, but they cannot show the reported fault."
    kinds = {"proof": findings.proofs, "draw": findings.draws, "ledger entry": findings.entries}
    checked = " and ".join(kind for kind, found in kinds.items() if found)
    if not checked:
        return "OK: the signatures hold, but there was no proof to check."
    return f"OK: every {checked} holds" + (", but see the warnings." if findings.raised_warnings() else ".")
