"""Rules for the ledger: no balance moves without an entry that names the cause.

Other tables, devices and deposits write entries at any time, so a balance that the house reports must be
one that the ledger passed through.
"""

from collections.abc import Iterable

from cutcard.client.models import ACCOUNTS, parse_accounts
from cutcard.client.trust.verdicts import GO_ON, Verdict, require, rule
from cutcard_verify.protocol.encoding import Json, format_amount, parse_amount, parse_amounts

_LATER_BETS = ("play", "raise")


def is_of_round(entry: Json, round_id: str | None) -> bool:
    return bool(entry["subject"] == round_id and entry["cause"] != "reversal")


@rule
def judge_ledger(balances: Json, entries: Iterable[Json], claimed: Json, round: Json | None) -> Verdict:
    """`entries` lead on from `balances`. Each `claimed` balance must be met, and not before `round` ended."""
    balances, of_round = dict(balances), []
    met = {name for name, claim in claimed.items() if _same(claim, balances.get(name, {}))}
    for entry in entries:
        currency = entry["currency"]
        _check_sum(balances.get(currency, {}), entry)
        balances[currency] = entry["balance"]
        if round and is_of_round(entry, round["id"]):
            of_round.append(entry)
            met.discard(currency)
        if currency in claimed and _same(claimed[currency], entry["balance"]):
            met.add(currency)
    for currency, claim in claimed.items():
        reported, due = _describe(claim), _describe(balances.get(currency, {}))
        message = f"it gives the {currency} balance as {reported}, but its ledger says {due}"
        require(currency in met, "balance", message)
    if round:
        _check_round(of_round, round)
    return GO_ON


@rule
def judge_reversal(round: str, record_digest: str | None, reversal: Json | None) -> Verdict:
    """For a ledger entry that undoes a round."""
    is_signed_for = reversal and reversal["record"] == record_digest
    require(is_signed_for, "balance", f"its ledger reverses {round}, but it has signed no reversal")
    return Verdict("surprise", "reversed", f"The operator undid the stakes and returns of {round}.")


def _check_sum(before: Json, entry: Json) -> None:
    pairs = zip(parse_accounts(before), parse_accounts(entry["change"]), strict=True)
    require(
        [amount + change for amount, change in pairs] == parse_accounts(entry["balance"]),
        "balance",
        f"the {entry['currency']} balance went from {_describe(before)} to {_describe(entry['balance'])}, "
        "and no ledger entry accounts for that",
    )


def _check_round(entries: list[Json], round: Json) -> None:
    currency, bets = round["currency"], parse_amounts(round["bets"])
    require(all(each["currency"] == currency for each in entries), "balance", "it paid in another coin")
    changes = [parse_accounts(each["change"]) for each in entries]
    if round["adopted"] and not any(each["cause"] == "bet" for each in entries):
        # The bet was made elsewhere, and its entry lies before the place that we read from.
        staked = sum(stake for name, stake in bets.items() if name not in _LATER_BETS)
        held = parse_amount(round["held"])
        changes.append([-staked - held, held, 0])
    moved = [sum(change[index] for change in changes) for index in range(len(ACCOUNTS))]
    due = sum(parse_amounts(round["returns"]).values()) - sum(bets.values())
    require(
        moved == [due, 0, 0],
        "balance",
        f"the proof changes the balance by {format_amount(due)} {currency}, but the ledger by "
        f"{format_amount(moved[0])}, with {format_amount(moved[1] + moved[2])} left held",
    )


def _same(one: Json, other: Json) -> bool:
    return parse_accounts(one) == parse_accounts(other)


def _describe(balance: Json) -> str:
    available, held, withdraw_only = parse_accounts(balance)
    return f"{format_amount(available)} ({format_amount(held + withdraw_only)} held)"
