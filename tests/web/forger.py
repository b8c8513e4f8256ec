"""A house with a throwaway key that signs whatever it is told to, so that forgeries reach the deep checks.

It knows the protocol's hashes and links, and nothing of the games: cards and returns come from the vectors.
"""

import copy
import hashlib
import json

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ed25519, padding, rsa

from tests.web.pages import VECTORS

RULES = {table["id"]: table["rules"] for table in json.loads((VECTORS / "tables.json").read_text())["tables"]}
SETTLEMENTS = [json.loads(line) for line in (VECTORS / "settlements.jsonl").read_text().splitlines()]
PACK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
START = "2026-01-01T00:00:00.000Z"
NINETY_DAYS_ON = "2026-04-01T00:00:00.000Z"
FAR_AHEAD = "2999-01-01T00:00:00.000Z"

WIN = {
    "table": "three-card",
    "cards": "Ks Kd 4c Qh 9d 2s",
    "currency": "USDT",
    "bets": {"ante": "10", "play": "10"},
    "decision": "play",
    "returns": {"ante": "20", "play": "20"},
}
RAISE = WIN | {"table": "red-dog", "cards": "2s Kd 9c", "decision": "raise"}
RAISE |= {"bets": {"ante": "10", "raise": "4"}, "returns": {"ante": "20", "raise": "8"}}
# Changes to the record of WIN.
UNDECIDED = {"bets": {"ante": "10"}, "decision": None}
FOLDED = UNDECIDED | {"decision": "fold", "returns": {"ante": "0"}}
EXPIRED = UNDECIDED | {"ending": "expired", "returns": {"ante": "0"}}
VOIDED = UNDECIDED | {"ending": "voided", "returns": {"ante": "10"}, "dealt": "Ks Kd 4c"}
NEVER_DEALT = VOIDED | {"client_seed": None, "dealt": "", "time": NINETY_DAYS_ON}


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


class Punter:
    """A player's key, which signs whatever it is told to."""

    def __init__(self, name):
        self._key = ed25519.Ed25519PrivateKey.from_private_bytes(bytes.fromhex(sha256(name)))
        self.hex = self._key.public_key().public_bytes_raw().hex()

    def sign(self, kind, /, **members):
        """A `signer` signs in this key's place, and a `signature` is put in as it is."""
        signer, signature = members.pop("signer", self), members.pop("signature", None)
        statement = {"type": f"cutcard.{kind}.v1", "key": self.hex} | members
        signature = signature or signer._key.sign(canonical(statement).encode()).hex()
        return {"statement": statement, "signature": signature}


PLAYER, STRANGER = Punter("player"), Punter("stranger")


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

    def account(self, **changes):
        members = {"house": "test", "epoch": START, "player": "ply", "decks": {}}
        members |= {"play_key": PLAYER.hex, "withdrawal_key": PLAYER.hex}
        return self.sign("account", **members | changes)

    def proof(self, case, *, seed="seed", sealed=True, player=None, **changes):
        """A proof of a settlement vector, and a signed round where there is a `player`. `rules`,
        `commitment`, `bet`, `acceptance`, `decision`, `record` and `receipt` each change members of that part
        before it is linked and signed. A `decision` of None leaves it out. Both sides sign `reserved`."""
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
        if player:
            parts = self._signed_parts(player, case["table"], record, seed, changes)
        else:
            terms = _terms(record, seed) | changes.get("acceptance", {})
            acceptance = self.sign("acceptance", **terms) if sealed else None
            record = {"acceptance": acceptance and digest(acceptance["statement"])} | record
            parts = {"type": "cutcard.proof.v1", "acceptance": acceptance, "record": record}
        after = {"number": seat["number"] + 1, "previous": digest(parts["record"]), "deck_hash": sha256(salt)}
        receipt = self.sign("commitment", **seat | after | changes.get("receipt", {}))
        return copy.deepcopy(parts | {"rules": rules, "commitment": commitment, "receipt": receipt})

    def _signed_parts(self, player, table, record, seed, changes):
        terms = _terms(record, seed) | {"reserved": changes.get("reserved", record["bets"].get("ante", "0"))}
        bet = player.sign("bet", **terms | {"nonce": "0" * 32} | changes.get("bet", {}))
        terms |= {"type": "cutcard.acceptance.v2", "bet": digest(bet)}
        acceptance = self.sign("acceptance", **terms | changes.get("acceptance", {}))
        links = {"acceptance": digest(acceptance["statement"])}
        shown = record["dealt"].split()[: 2 if table == "red-dog" else 3]
        choice = {
            "dealt": " ".join(shown),
            "decision": record["decision"],
            "amount": record["bets"].get("raise"),
        }
        changed = changes.get("decision", {})
        is_signed = changed is not None and (choice | changed)["decision"] is not None
        decision = player.sign("decision", **links | choice | changed) if is_signed else None
        record = links | {"signed_decision": decision and digest(decision)} | record
        parts = {"bet": bet, "acceptance": acceptance, "decision": decision}
        return {"type": "cutcard.proof.v2", **parts, "record": record | {"type": "cutcard.record.v2"}}


def _terms(record, seed):
    opening = {name: amount for name, amount in record["bets"].items() if name not in ("play", "raise")}
    terms = {"commitment": record["commitment"], "currency": record["currency"] or "USDT"}
    return terms | {"bets": opening, "client_seed_hash": sha256(seed or "never sent")}


def are_neighbours(case):
    first, second = (PACK.index(card) // 4 for card in case["cards"].split()[:2])
    return case["table"] == "red-dog" and abs(first - second) == 1
