"""Holds each withdrawal's entries against its payouts, and the payouts against the player's requests."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from cutcard_verify.history.findings import Problem
from cutcard_verify.money.ledgers import Ledger, Run
from cutcard_verify.money.lines import WITHDRAWAL_CAUSES, Entry, Statement
from cutcard_verify.protocol.encoding import Json, parse_amount
from cutcard_verify.protocol.player_signatures import is_signed_by_player

_SIGNED_MEMBERS = ("house", "player", "currency", "amount", "fee", "address", "reference")


def withdrawals_in(run: Run) -> Iterator[tuple[list[Entry], list[Statement]]]:
    """The entries and the payouts of each, in the ledger's order."""
    payouts = defaultdict(list)
    for payout in run.payouts:
        payouts[payout.members["withdrawal"]].append(payout)
    for withdrawal, entries in run.by_subject(WITHDRAWAL_CAUSES).items():
        yield entries, payouts[withdrawal]


def later_payouts(runs: Iterable[Run]) -> dict[Entry, list[Statement]]:
    """For each entry of a withdrawal, the payouts at or after it.

    Any run with the entry will do: an old epoch's ledger shares its entries with a later export.
    """
    found: dict[Entry, list[Statement]] = {}
    for run in runs:
        for entries, payouts in withdrawals_in(run):
            for entry in entries:
                found.setdefault(entry, []).extend(each for each in payouts if each.number >= entry.number)
    return found


def check_request(payout: Statement, requests: Mapping[str, Json]) -> Iterator[Problem]:
    named, withdrawal = payout.members["request"], payout.members["withdrawal"]
    if named is None:
        return
    if named not in requests:
        yield Problem(payout.place, "missing", f"the player's request for {withdrawal} is not here")
    elif not is_signed_by_player(requests[named]):
        yield Problem(payout.place, "withdrawal", f"the request for {withdrawal} has a bad signature")
    else:
        request = requests[named]["statement"]
        for member in _SIGNED_MEMBERS:
            if (paid := payout.members[member]) != request[member]:
                message = f"{withdrawal} has the {member} {paid}, but the player signed {request[member]}"
                yield Problem(payout.place, "withdrawal", message)


def check_withdrawals(ledger: Ledger) -> Iterator[Problem]:
    owners: dict[str, str] = {}
    for run in ledger.runs:
        for entries, payouts in withdrawals_in(run):
            withdrawal = entries[0].subject
            moving = [entry for entry in entries if entry.moves_money]
            if len(moving) > 1 or any(entry.cause != "withdrawal-sent" for entry in moving):
                message = f"{withdrawal} moves money other than once, when it is sent"
                yield Problem(moving[-1].place, "withdrawal", message)
            for payout in payouts:
                yield from _check_payout(payout, entries)
                if (owner := owners.setdefault(payout.members["reference"], withdrawal)) != withdrawal:
                    message = f"{owner} and {withdrawal} have one reference, so one request may pay twice"
                    yield Problem(payout.place, "withdrawal", message)


def _check_payout(payout: Statement, entries: list[Entry]) -> Iterator[Problem]:
    members = payout.members
    amount = parse_amount(members["amount"])
    for entry in entries:
        change = entry.change
        if (
            entry.currency != members["currency"]
            or abs(change.held) not in (0, amount)
            or (entry.moves_money and (change.owed, change.debt) != (-amount, 0))
        ):
            message = f"{entry.subject} is for {members['amount']} {members['currency']}, unlike this entry"
            yield Problem(entry.place, "withdrawal", message)
        if entry.moves_money and payout.number >= entry.number and members["state"] != "sent":
            message = f"the ledger took the money for {entry.subject}, which is {members['state']}, not sent"
            yield Problem(payout.place, "withdrawal", message)
