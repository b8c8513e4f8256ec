"""Follows the player's ledger, so that no balance moves without an entry that names the cause.

A position is a ledger cursor with the balances at it. Other tables, devices and deposits write entries at
any time, so a balance that the house reports must be one that the ledger passed through.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from cutcard.client.errors import BreachError, StoppedError, require
from cutcard.client.journal import Wager
from cutcard.client.models import ACCOUNTS, LedgerEntry, entry_from, parse_accounts
from cutcard.client.transport import segment
from cutcard.client.witness import Witness
from cutcard_verify.checks import Proof
from cutcard_verify.protocol.encoding import Json, digest, format_amount, format_time, parse_time
from cutcard_verify.protocol.statements import REVERSAL

_PAGE = 1000
_OTHER_CHANGES_KEPT = 100


@dataclass
class Reading:
    """What a stretch of the ledger showed."""

    position: Json
    of_round: list[Json] = field(default_factory=list)
    others: deque[LedgerEntry] = field(default_factory=lambda: deque(maxlen=_OTHER_CHANGES_KEPT))
    reversed_rounds: list[str] = field(default_factory=list)


def position(witness: Witness) -> Json:
    if witness.journal.ledger is None:
        reply = witness.transport.get("/v1/balances")
        witness.journal.ledger = {"cursor": reply["ledger_cursor"], "balances": reply["balances"]}
    return witness.journal.ledger


def read_round(witness: Witness, wager: Wager, proof: Proof, balance: Json) -> Reading:
    """Checks that the round moved the money that its proof says."""
    reading = read(witness, wager.ledger, {wager.currency: balance}, wager.round)
    _check_round_entries(reading.of_round, wager, proof)
    if wager.ledger != position(witness):
        return read(witness, position(witness), {}, wager.round)
    return reading


def advance(
    witness: Witness, reading: Reading, surprise: tuple[str, str] | None = None, table: str | None = None
) -> StoppedError | None:
    """Saves the new position. A reversal, or the caller's surprise, stops play in that same save."""
    witness.journal.ledger = reading.position
    surprises = [surprise] if surprise else []
    if reading.reversed_rounds:
        rounds = ", ".join(reading.reversed_rounds)
        surprises.append(("reversed", f"The operator undid the stakes and returns of {rounds}."))
    if not surprises:
        witness.journal.save()
        return None
    return witness.stop(surprises[0][0], " ".join(text for _, text in surprises), table)


def read(witness: Witness, start: Json, claimed: Json, round_id: str | None = None) -> Reading:
    """Reads from `start` to the end, and checks that the ledger passed through each `claimed` balance."""
    witness.exhibits["claimed_balances"] = claimed
    balances = dict(start["balances"])
    reading = Reading({"cursor": start["cursor"], "balances": balances})
    met = {name for name, claim in claimed.items() if _same(claim, balances.get(name, {}))}
    for entry in _entries(witness, reading.position):
        currency = entry["currency"]
        _check_sum(balances.get(currency, {}), entry)
        balances[currency] = entry["balance"]
        if entry["subject"] == round_id and entry["cause"] != "reversal":
            reading.of_round.append(entry)
            met.discard(currency)
        else:
            reading.others.append(entry_from(entry))
        if entry["cause"] == "reversal" and entry["subject"].startswith("rnd_"):
            _keep_reversal(witness, entry["subject"])
            reading.reversed_rounds.append(entry["subject"])
        if currency in claimed and _same(claimed[currency], entry["balance"]):
            met.add(currency)
    for currency in claimed.keys() - met:
        reported, due = _describe(claimed[currency]), _describe(balances.get(currency, {}))
        raise BreachError(
            "balance", f"it gives the {currency} balance as {reported}, but its ledger says {due}"
        )
    return reading


def _entries(witness: Witness, position: Json) -> Iterator[Json]:
    while True:
        page = witness.transport.get("/v1/ledger", after=position["cursor"], limit=_PAGE)
        witness.exhibits["ledger"] = page
        yield from page["entries"]
        is_last = len(page["entries"]) < _PAGE or page["next"] == position["cursor"]
        position["cursor"] = page["next"]
        if is_last:
            return


def _keep_reversal(witness: Witness, round_id: str) -> None:
    record = witness.transport.get(f"/v1/rounds/{segment(round_id)}")["proof"]["record"]
    span = {"from": record["time"], "to": format_time(parse_time(record["time"]) + 1)}

    def find(lines: Iterator[Json]) -> Json | None:
        wanted = digest(record)
        return next((line for line in lines if line.get("statement", {}).get("record") == wanted), None)

    reversal = witness.transport.read_lines("/v1/proofs", find, **span) or {}
    require(reversal, "balance", f"its ledger reverses {round_id}, but it has signed no reversal")
    witness.check_past_statement(reversal, REVERSAL)
    witness.exhibits["reversal"] = reversal
    witness.journal.append(reversal)


def _check_sum(before: Json, entry: Json) -> None:
    pairs = zip(parse_accounts(before), parse_accounts(entry["change"]), strict=True)
    require(
        [amount + change for amount, change in pairs] == parse_accounts(entry["balance"]),
        "balance",
        f"the {entry['currency']} balance went from {_describe(before)} to {_describe(entry['balance'])}, "
        "and no ledger entry accounts for that",
    )


def _check_round_entries(entries: list[Json], wager: Wager, proof: Proof) -> None:
    due = sum(proof.returns.values()) - sum(proof.bets.values())
    require(all(each["currency"] == wager.currency for each in entries), "balance", "it paid in another coin")
    if wager.seed is None:
        # The bet was made elsewhere, so its entry may lie before the position that we read from.
        opening = {name: proof.bets[name] for name in wager.bets}
        hold = proof.game.hold(opening)
        changes = [[-sum(opening.values()) - hold, hold, 0]]
        changes += [parse_accounts(each["change"]) for each in entries if each["cause"] != "bet"]
    else:
        changes = [parse_accounts(each["change"]) for each in entries]
    moved = [sum(change[index] for change in changes) for index in range(len(ACCOUNTS))]
    require(
        moved == [due, 0, 0],
        "balance",
        f"the proof changes the balance by {format_amount(due)} {wager.currency}, but the ledger by "
        f"{format_amount(moved[0])}, with {format_amount(moved[1] + moved[2])} left held",
    )


def _same(one: Json, other: Json) -> bool:
    return parse_accounts(one) == parse_accounts(other)


def _describe(balance: Json) -> str:
    available, held, withdraw_only = parse_accounts(balance)
    return f"{format_amount(available)} ({format_amount(held + withdraw_only)} held)"
