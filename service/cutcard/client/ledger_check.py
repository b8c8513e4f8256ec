"""Follows the player's ledger, so that no balance moves without an entry that names the cause.

A position is a ledger cursor with the balances at it. Other tables, devices and deposits write entries at
any time, so a balance that the house reports must be one that the ledger passed through.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from cutcard.client.errors import StoppedError, require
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


class LedgerCheck:
    def __init__(self, witness: Witness) -> None:
        self._witness = witness
        self._journal = witness.journal
        self._transport = witness.transport

    def position(self) -> Json:
        if self._journal.ledger is None:
            reply = self._transport.get("/v1/balances")
            self._journal.ledger = {"cursor": reply["ledger_cursor"], "balances": reply["balances"]}
        return self._journal.ledger

    def read_balances(self, balances: Json) -> Reading:
        return self._read(self.position(), balances, None)

    def read_round(self, wager: Wager, proof: Proof, balance: Json) -> Reading:
        """Checks that the round moved the money that its proof says."""
        reading = self._read(wager.ledger, {wager.currency: balance}, wager.round)
        _check_round_entries(reading.of_round, wager, proof)
        if wager.ledger != self.position():
            return self._read(self.position(), {}, wager.round)
        return reading

    def advance(
        self, reading: Reading, surprise: tuple[str, str] | None = None, table: str | None = None
    ) -> StoppedError | None:
        """Moves past what was read and, in the same save, stops at a reversal or the caller's surprise."""
        self._journal.ledger = reading.position
        surprises = [surprise] if surprise else []
        if reading.reversed_rounds:
            rounds = ", ".join(reading.reversed_rounds)
            surprises.append(("reversed", f"The operator undid the stakes and returns of {rounds}."))
        if not surprises:
            self._journal.save()
            return None
        return self._witness.surprise(surprises[0][0], " ".join(text for _, text in surprises), table)

    def _read(self, start: Json, claimed: Json, round_id: str | None) -> Reading:
        self._witness.exhibits["claimed_balances"] = claimed
        balances = dict(start["balances"])
        reading = Reading({"cursor": start["cursor"], "balances": balances})
        met = {name for name, claim in claimed.items() if _same(claim, balances.get(name, {}))}
        for entry in self._entries(reading.position):
            currency = entry["currency"]
            _check_sum(balances.get(currency, {}), entry)
            balances[currency] = entry["balance"]
            if entry["subject"] == round_id and entry["cause"] != "reversal":
                reading.of_round.append(entry)
                met.discard(currency)
            else:
                self._note_other(reading, entry)
            if currency in claimed and _same(claimed[currency], entry["balance"]):
                met.add(currency)
        for currency in claimed.keys() - met:
            reported, due = _describe(claimed[currency]), _describe(balances.get(currency, {}))
            message = f"it gives the {currency} balance as {reported}, but its ledger says {due}"
            require(False, "balance", message)
        return reading

    def _entries(self, position: Json) -> Iterator[Json]:
        while True:
            page = self._transport.get("/v1/ledger", after=position["cursor"], limit=_PAGE)
            self._witness.exhibits["ledger"] = page
            yield from page["entries"]
            is_last = len(page["entries"]) < _PAGE or page["next"] == position["cursor"]
            position["cursor"] = page["next"]
            if is_last:
                return

    def _note_other(self, reading: Reading, entry: Json) -> None:
        reading.others.append(entry_from(entry))
        if entry["cause"] == "reversal" and entry["subject"].startswith("rnd_"):
            self._keep_reversal(entry["subject"])
            reading.reversed_rounds.append(entry["subject"])

    def _keep_reversal(self, round_id: str) -> None:
        record = self._transport.get(f"/v1/rounds/{segment(round_id)}")["proof"]["record"]
        span = {"from": record["time"], "to": format_time(parse_time(record["time"]) + 1)}

        def find(lines: Iterator[Json]) -> Json | None:
            wanted = digest(record)
            return next((line for line in lines if line.get("statement", {}).get("record") == wanted), None)

        reversal = self._transport.read_lines("/v1/proofs", find, **span) or {}
        require(reversal, "balance", f"its ledger reverses {round_id}, but it has signed no reversal")
        self._witness.check_past_statement(reversal, REVERSAL)
        self._witness.exhibits["reversal"] = reversal
        self._journal.append(reversal)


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
