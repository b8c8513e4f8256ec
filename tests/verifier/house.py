"""A house that signs whatever it is told to, with keys made at run time."""

import secrets
from functools import cache
from itertools import pairwise

from cryptography.hazmat.primitives.asymmetric import ed25519, rsa

from cutcard_verify.games.rules import read_rules
from cutcard_verify.games.shipped import SHIPPED_RULES
from cutcard_verify.protocol import signatures, statements
from cutcard_verify.protocol.cut import cut, deck_hash
from cutcard_verify.protocol.encoding import canonical, digest, hash_text

START = "2026-01-01T00:00:00.000Z"
NINETY_DAYS_ON = "2026-04-01T00:00:00.000Z"

# Each round's results are written out, so that no test takes them from the code under test.
POKER = {
    "dealt": "Kh 9d 4c Js 8d 3c",
    "bets": {"ante": "10", "play": "10"},
    "decision": "play",
    "returns": {"ante": "20", "play": "10"},
}
RED_DOG = {
    "table": "red-dog",
    "dealt": "5c Td 6h",
    "bets": {"ante": "10", "raise": "10"},
    "decision": "raise",
    "returns": {"ante": "20", "raise": "20"},
}
UNDECIDED = {"bets": {"ante": "10"}, "decision": None}
VOIDED = UNDECIDED | {"ending": "voided", "dealt": "Kh 9d 4c", "returns": {"ante": "10"}}
NEVER_DEALT = VOIDED | {"dealt": "", "client_seed": None}
EXPIRED = UNDECIDED | {"ending": "expired", "returns": {"ante": "0"}, "time": NINETY_DAYS_ON}
RESHUFFLED = NEVER_DEALT | {
    "ending": "reshuffled",
    "sealed": False,
    "currency": None,
    "bets": {},
    "returns": {},
}


@cache
def house(name="first"):
    return House()


@cache
def player(name="first"):
    return Player()


class Player:
    def __init__(self):
        self._key = ed25519.Ed25519PrivateKey.generate()
        self.key = self._key.public_key().public_bytes_raw().hex()

    def sign(self, kind, members):
        """A `signature` among the members takes the place of the true one."""
        statement = {"type": kind, "key": self.key} | members
        signature = statement.pop("signature", None) or self._key.sign(canonical(statement)).hex()
        return {"statement": statement, "signature": signature}


class House:
    def __init__(self):
        self._key = rsa.generate_private_key(65537, 2048)
        self.public_key = self._key.public_key()
        self.pem = signatures.public_pem(self.public_key)

    def sign(self, kind, members):
        statement = {"type": kind, "key": signatures.fingerprint(self.public_key), "time": START} | members
        return {"statement": statement, "signature": signatures.sign(self._key, statement).hex()}

    def resign(self, signed, **changes):
        return self.sign(signed["statement"]["type"], signed["statement"] | changes)

    def rotation(self, successor):
        return self.sign(statements.ROTATION, {"new_key": successor.pem})

    def reversal(self, proof, reason="malfunction"):
        return self.sign(statements.REVERSAL, {"record": digest(proof["record"]), "reason": reason})

    def account(self, proof, **changes):
        """Says that the proof's seat takes only signed bets, from the proof's deck on."""
        seat = proof["commitment"]["statement"]
        members = {name: seat[name] for name in ("house", "epoch", "player")}
        members |= {"play_key": player().key, "withdrawal_key": player("withdrawing").key}
        return self.sign(statements.ACCOUNT, members | {"decks": {seat["table"]: seat["number"]}} | changes)

    def proof(
        self,
        table="three-card",
        rules=None,
        top=None,
        sealed=True,
        commit=(),
        accept=(),
        receipt=(),
        signing=None,
        **changes,
    ):
        """A sealed Three Card round, unless told otherwise.

        The cut deck starts with `top`, or else with `dealt`. `commit`, `accept` and `receipt` change those
        statements before they are signed, and any other argument changes the record.
        """
        rules = rules or SHIPPED_RULES[table]
        record = {"type": statements.RECORD, "time": START, "ending": "settled", "currency": "USDT"}
        record |= {"salt": secrets.token_hex(32), "client_seed": secrets.token_hex(16)} | POKER | changes
        record.setdefault("deck", stacked(read_rules(rules).deck, top or record["dealt"], record))
        seat = {"house": "test", "epoch": START, "player": secrets.token_hex(4), "table": table}
        seat |= {"rules": digest(rules), "deck_hash": deck_hash(record["salt"], record["deck"])}
        seat |= {"number": 1, "previous": None} | dict(commit)
        commitment = self.sign(statements.COMMITMENT, seat)
        record.setdefault("commitment", digest(commitment["statement"]))
        parts = {"type": statements.PROOF, "rules": rules, "commitment": commitment, "record": record}
        if signing is None:
            parts["acceptance"] = acceptance = self.acceptance(record, **dict(accept)) if sealed else None
            record.setdefault("acceptance", acceptance and digest(acceptance["statement"]))
        else:
            parts |= self._signed_parts(record, rules, dict(accept), **signing)
        following = {
            "number": seat["number"] + 1,
            "previous": digest(record),
            "deck_hash": secrets.token_hex(32),
        }
        parts["receipt"] = self.sign(statements.COMMITMENT, seat | following | dict(receipt))
        return parts

    def signed_proof(self, by=None, decider=None, reserved=None, bet=(), decide=(), **changes):
        """As `proof`, but the player `by` signs the bet, and `decider` the decision.

        `bet` and `decide` change those statements before they are signed. `decide=None` signs no decision.
        """
        by = by or player()
        signing = {"by": by, "decider": decider or by, "reserved": reserved, "bet": bet, "decide": decide}
        return self.proof(signing=signing, **changes)

    def _signed_parts(self, record, rules, accept, *, by, decider, reserved, bet, decide):
        terms = _terms(record) | {"reserved": reserved or record["bets"].get("ante", "0")}
        signed_bet = by.sign(statements.BET, terms | {"nonce": secrets.token_hex(16)} | dict(bet))
        acceptance = self.sign(statements.ACCEPTANCE_V2, terms | {"bet": digest(signed_bet)} | accept)
        record["type"] = statements.RECORD_V2
        record.setdefault("acceptance", digest(acceptance["statement"]))
        decision = None
        if decide or (decide is not None and record["decision"]):
            shown = record["dealt"].split()[: 2 if rules["game"] == "red-dog" else 3]
            members = {"acceptance": digest(acceptance["statement"]), "dealt": " ".join(shown)}
            members |= {"decision": record["decision"], "amount": record["bets"].get("raise")}
            decision = decider.sign(statements.DECISION, members | dict(decide))
        record.setdefault("signed_decision", decision and digest(decision))
        return {
            "type": statements.PROOF_V2,
            "bet": signed_bet,
            "acceptance": acceptance,
            "decision": decision,
        }

    def acceptance(self, record, **changes):
        return self.sign(statements.ACCEPTANCE, _terms(record) | changes)

    def chain(self, length):
        """Honest proofs of one seat's first decks."""
        proofs, commit = [], {"player": secrets.token_hex(4)}
        for number in range(1, length + 1):
            proofs.append(self.proof(commit=commit | {"number": number}))
            commit["previous"] = digest(proofs[-1]["record"])
        for proof, following in pairwise(proofs):
            proof["receipt"] = following["commitment"]
        return proofs


def _terms(record):
    return {
        "commitment": record["commitment"],
        "currency": record["currency"] or "USDT",
        "bets": {name: stake for name, stake in record["bets"].items() if name not in ("play", "raise")},
        "client_seed_hash": hash_text(record["client_seed"] or "never sent"),
    }


def stacked(deck, top, record):
    rest = list(deck)
    for card in top.split():
        rest.remove(card)
    positions = cut(range(len(deck)), record["salt"], record["client_seed"])
    return " ".join(card for _, card in sorted(zip(positions, top.split() + rest, strict=True)))
