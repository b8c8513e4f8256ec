"""A house with a throwaway key that signs whatever it is told to, so that forgeries reach the deep checks.

It knows the protocol's hashes and links, and nothing of the games: cards and returns come from the vectors.
"""

import copy
import hashlib
import json

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from tests.web.pages import VECTORS

RULES = {table["id"]: table["rules"] for table in json.loads((VECTORS / "tables.json").read_text())["tables"]}
SETTLEMENTS = [json.loads(line) for line in (VECTORS / "settlements.jsonl").read_text().splitlines()]
PACK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
START = "2026-01-01T00:00:00.000Z"
NINETY_DAYS_ON = "2026-04-01T00:00:00.000Z"


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def digest(value):
    return sha256(canonical(value))


def as_lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def stacked_deck(cards, salt, seed, packs):
    """A deck that deals `cards` first once it is cut with `seed`."""
    rest = PACK * packs
    for card in cards:
        rest.remove(card)
    positions = list(range(52 * packs))
    if seed is not None:
        positions.sort(key=lambda position: sha256(f"{salt}:{position}:{seed}"))
    return " ".join(card for _, card in sorted(zip(positions, cards + rest, strict=True)))


class Forger:
    def __init__(self, bits=2048):
        self._key = rsa.generate_private_key(65537, bits)
        public, form = self._key.public_key(), serialization.PublicFormat.SubjectPublicKeyInfo
        self.pem = public.public_bytes(serialization.Encoding.PEM, form).decode()
        self.fingerprint = hashlib.sha256(public.public_bytes(serialization.Encoding.DER, form)).hexdigest()

    def sign(self, kind, /, **members):
        statement = {"type": f"cutcard.{kind}.v1", "key": self.fingerprint, "time": START} | members
        pss = padding.PSS(padding.MGF1(hashes.SHA256()), 32)
        signature = self._key.sign(canonical(statement).encode(), pss, hashes.SHA256())
        return {"statement": statement, "signature": signature.hex()}

    def proof(self, case, *, seed="seed", sealed=True, **changes):
        """A proof of a settlement vector. `rules`, `commitment`, `acceptance`, `record` and `receipt` each
        change members of that part before it is linked and signed."""
        rules = RULES[case["table"]] | changes.get("rules", {})
        cards = case["cards"].split()
        salt = sha256(f"{case}{seed}")
        record = {name: case[name] for name in ("currency", "bets", "decision", "returns")} | {
            "type": "cutcard.record.v1",
            "time": START,
            "ending": "settled",
            "salt": salt,
            "deck": stacked_deck(cards, salt, seed, rules.get("decks", 1)),
            "client_seed": seed,
            "dealt": " ".join(cards[:2] if are_neighbours(case) else cards),
        }
        record |= changes.get("record", {})
        seat = {"house": "test", "epoch": START, "player": "ply", "table": case["table"], "number": 1}
        seat |= {"rules": digest(rules), "deck_hash": sha256(f"{salt}:{record['deck']}"), "previous": None}
        seat |= changes.get("commitment", {})
        commitment = self.sign("commitment", **seat)
        record = {"commitment": digest(commitment["statement"])} | record
        acceptance = self._accept(record, seed, changes.get("acceptance", {})) if sealed else None
        record = {"acceptance": acceptance and digest(acceptance["statement"])} | record
        after = {"number": seat["number"] + 1, "previous": digest(record), "deck_hash": sha256(salt)}
        receipt = self.sign("commitment", **seat | after | changes.get("receipt", {}))
        parts = {"commitment": commitment, "acceptance": acceptance, "record": record, "receipt": receipt}
        return copy.deepcopy({"type": "cutcard.proof.v1", "rules": rules} | parts)

    def _accept(self, record, seed, changes):
        opening = {name: amount for name, amount in record["bets"].items() if name not in ("play", "raise")}
        members = {"commitment": record["commitment"], "currency": record["currency"] or "USDT"}
        members |= {"bets": opening, "client_seed_hash": sha256(seed or "never sent")}
        return self.sign("acceptance", **members | changes)


def are_neighbours(case):
    first, second = (PACK.index(card) // 4 for card in case["cards"].split()[:2])
    return case["table"] == "red-dog" and abs(first - second) == 1
