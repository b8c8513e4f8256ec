"""Rules for what the house signs about money: the player's balances, and their place in its liabilities.

A `rewound` is the `head` and `balances` at an earlier entry, worked back from the newest statement through
the entries that lead to it. It is None where those entries were too many to fetch, or did not come.
"""

from collections import Counter

from cutcard.client.models import ACCOUNTS, parse_accounts
from cutcard.client.trust.verdicts import GO_ON, Verdict, require, rule
from cutcard_verify.money.entries import NOTHING, owed_in, read_balances
from cutcard_verify.money.lines import is_well_before
from cutcard_verify.protocol.encoding import Json, format_amount, parse_sum, parse_time

# A root is due each day, and may be built at any hour of it.
_OLDEST_ROOT_MS = 2 * 24 * 60 * 60 * 1000


@rule
def judge_statement(
    expected: Json, saved: Json | None, offered: Json, rewound: Json | None, shown: Json
) -> Verdict:
    """`rewound` is at `saved`'s entry. `shown` has the balances that the ledger showed at `offered`'s."""
    _require_ours(expected, offered)
    if saved and saved["epoch"] == offered["epoch"]:
        number = saved["number"]
        message = f"it had signed for {number} ledger entries, and now signs for {offered['number']}"
        require(number <= offered["number"], "ledger-fork", message)
        if then := offered if offered["number"] == number else rewound:
            message = f"it has rewritten the ledger that it had signed up to entry {number}"
            require(then["head"] == saved["head"], "ledger-fork", message)
            message = f"its signed balances do not follow from those that it signed at entry {number}"
            require(_figures(then) == _figures(saved), "ledger-sum", message)
    signed = read_balances(offered)
    for currency in sorted({*signed, *shown}):
        for account, amount in zip(ACCOUNTS, parse_accounts(shown.get(currency, {})), strict=True):
            in_statement = getattr(signed.get(currency, NOTHING), account)
            message = (
                f"it showed {format_amount(amount)} {currency} as {account}, "
                f"but signs for {format_amount(in_statement)}"
            )
            require(in_statement == amount, "balance", message)
    return GO_ON


@rule
def judge_inclusion(
    expected: Json,
    root: Json,
    inclusion: Json,
    saved: Json | None,
    statement: Json,
    rewound: Json | None,
    next_time: str | None,
) -> Verdict:
    """For an inclusion whose paths lead to `root`. `statement` was fetched after it, and has passed.

    `rewound` is at the inclusion's entry, and `next_time` is the earliest among the entries after that.
    """
    _require_ours(expected, inclusion)
    if inclusion["epoch"] != statement["epoch"]:
        return Verdict("notice", "unchecked", "The amount was not checked: it is signed for another epoch.")
    number, day = inclusion["number"], root["day"]
    message = f"its liabilities of {day} count {number} ledger entries, and it signs for fewer"
    require(number <= statement["number"], "ledger-fork", message)
    kept = [each for each in (statement, saved) if each and each["epoch"] == inclusion["epoch"]]
    then = next((each for each in kept if each["number"] == number), rewound)
    if then:
        message = f"its liabilities of {day} count another ledger than the one that it signs"
        require(then["head"] == inclusion["head"], "ledger-fork", message)
        _require_counted(inclusion, owed_in(read_balances(then)), day)
    for time in filter(None, [next_time, *(each["time"] for each in kept if each["number"] > number)]):
        message = f"its liabilities of {day} leave out your ledger from entry {number + 1} on"
        require(not is_well_before(parse_time(time), parse_time(root["time"])), "inclusion-stale", message)
    if not then:
        return Verdict("notice", "unchecked", "The amount was not checked against your ledger.")
    if parse_time(statement["time"]) - parse_time(root["time"]) > _OLDEST_ROOT_MS:
        return Verdict("notice", "old-root", "That was right, but the house has shown none since.")
    return GO_ON


def judge_signing(code: str, answered: bool, proved: bool) -> Verdict:
    """For the evidence of a fault in the money, once the house has been asked for its own.

    It has `answered` if that came whole. The fault is `proved` if the verifier then blames the house.
    """
    if not proved and not answered:
        return Verdict("notice", "would-not-sign", "The house would not sign its ledger when asked.")
    if not proved and code == "balance":
        return Verdict("notice", "would-not-sign", "The house would not sign the figures that it showed.")
    return GO_ON


def _require_ours(expected: Json, statement: Json) -> None:
    for member in ("house", "player"):
        require(statement[member] == expected[member], member, f"it signed for another {member}'s money")


def _figures(position: Json) -> Json:
    return {currency: figures for currency, figures in read_balances(position).items() if any(figures)}


def _require_counted(inclusion: Json, owed: dict[str, int], day: str) -> None:
    counted: Counter[str] = Counter()
    for leaf in inclusion["leaves"]:
        counted[leaf["currency"]] += parse_sum(leaf["amount"])
    for currency in sorted({*counted, *owed}):
        message = (
            f"its liabilities of {day} count {format_amount(counted[currency])} {currency} for you, "
            f"and it owed you {format_amount(owed.get(currency, 0))}"
        )
        require(counted[currency] == owed.get(currency, 0), "inclusion-amount", message)
