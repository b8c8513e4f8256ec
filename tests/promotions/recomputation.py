"""What promotions should come to, from exported proofs and published histories, with none of our code."""

import json
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256
from math import floor
from pathlib import Path

_TABLES = json.loads((Path(__file__).parents[1] / "vectors" / "tables.json").read_text())["tables"]
HOUSE_EDGES = {table["id"]: table["house_edge"] for table in _TABLES}
LIMITS = {table["id"]: table["limits"] for table in _TABLES}


@dataclass(frozen=True)
class Played:
    """Times are as the protocol spells them, and so compare as text."""

    player: str
    table: str
    currency: str
    settled: str
    reversed: str | None
    staked: Fraction
    returned: Fraction
    counted: Fraction
    theoretical_win: Fraction


def read_export(text):
    lines = [json.loads(line) for line in text.splitlines()]
    statements = [line["statement"] for line in lines if "statement" in line]
    reversals = {each["record"]: each["time"] for each in statements if each["type"] == "cutcard.reversal.v1"}
    return [_played(line, reversals) for line in lines if line.get("record", {}).get("ending") == "settled"]


def _played(proof, reversals):
    seat, record = proof["commitment"]["statement"], proof["record"]
    bets = {name: Fraction(amount) for name, amount in record["bets"].items()}
    staked, returned = sum(bets.values()), sum(map(Fraction, record["returns"].values()))
    if proof["rules"]["game"] == "red-dog":
        counted = 0 if returned == staked else staked
    else:
        counted = staked if _qualifies(record["dealt"].split()[3:6]) else staked - bets.get("play", 0)
    win = sum(bets.get(name, 0) * Fraction(edge) for name, edge in HOUSE_EDGES[seat["table"]].items())
    digest = sha256(json.dumps(record, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
    return Played(
        *(seat["player"], seat["table"], record["currency"], record["time"], reversals.get(digest)),
        *(staked, returned, counted, Fraction(floor(win * 10**18), 10**18)),
    )


def _qualifies(cards):
    ranks = sorted({"23456789TJQKA".index(card[0]) for card in cards})
    is_flush = len({card[1] for card in cards}) == 1
    return len(ranks) < 3 or is_flush or ranks[2] - ranks[0] == 2 or ranks[2] >= 10


@dataclass
class Recomputation:
    rounds: list[Played]
    rates: list[dict]
    """Newest first, as are `terms`."""
    terms: list[dict]
    referrers: dict[str, str]

    def usd(self, played):
        rates = (each for each in self.rates if each["currency"] == played.currency)
        return played.counted * Fraction(
            next(each for each in rates if each["from"] <= played.settled)["rate"]
        )

    def standings(self, start, end):
        """Each player and their USD, the winner first. No reversal may fall between the end and the close."""
        totals, reached = Counter(), {}
        for played in self.rounds:
            stands = played.reversed is None or played.reversed >= end
            if start <= played.settled < end and stands and played.counted:
                totals[played.player] += self.usd(played)
                reached[played.player] = max(played.settled, reached.get(played.player, ""))
        return sorted(totals.items(), key=lambda each: (-each[1], reached[each[0]], each[0]))

    def commissions(self):
        accrued = Counter()
        for played in self.rounds:
            terms = next((each for each in self.terms if each["from"] <= played.settled), None)
            if terms and played.player in self.referrers and not played.reversed:
                share = getattr(played, terms["basis"]) * Fraction(terms["share"])
                accrued[self.referrers[played.player], played.currency] += min(share, played.theoretical_win)
        return dict(+accrued)

    def report(self):
        totals = {}
        for played in self.rounds:
            row = totals.setdefault(
                (played.settled[:10], played.player, played.table, played.currency), Counter()
            )
            if played.reversed:
                row.update(reversed_rounds=1)
                continue
            row.update(rounds=1, staked=played.staked, returned=played.returned, counted=played.counted)
            row.update(theoretical_win=played.theoretical_win, counted_usd=self.usd(played))
        return totals
