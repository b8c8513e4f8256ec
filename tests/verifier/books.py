"""One player's books at a house that signs whatever it is told to.

It spells entries, leaves and nodes as the manual does, without the code under test.
"""

import copy
import secrets
from collections import defaultdict
from decimal import Decimal

from cutcard_verify.games.rules import read_rules
from cutcard_verify.games.shipped import SHIPPED_RULES
from cutcard_verify.protocol import statements
from cutcard_verify.protocol.cut import deck_hash
from cutcard_verify.protocol.encoding import digest, format_time, hash_text, parse_time
from tests.verifier.house import POKER, START, house, player, stacked

ACCOUNTS = ("available", "held", "withdraw_only", "in_play", "debt")
FOLD = {"bets": {"ante": "20"}, "decision": "fold", "returns": {"ante": "0"}}


def spelt(number):
    return format(Decimal(number).normalize(), "f")


def figures(accounts):
    return {name: spelt(accounts.get(name, 0)) for name in ACCOUNTS}


def round_id(proof):
    return "rnd_" + proof["commitment"]["statement"]["deck_hash"][:24]


class Books:
    def __init__(self):
        self.owner = {"house": "test", "player": "plr_a"}
        self.epoch = self.now = START
        self.entries, self.proofs, self.others, self.restores = [], [], [], []
        self.withdrawals = {}
        self.balances = defaultdict(dict)
        self._seat, self._deck = [], _winning_deck()

    def copy(self):
        return copy.deepcopy(self)

    def wait(self, minutes):
        self.now = format_time(parse_time(self.now) + minutes * 60_000)
        return self

    def restore(self, backup):
        """The backup's books in a new epoch, which starts an hour from now."""
        books = backup.copy()
        books.epoch = books.now = self.copy().wait(60).now
        books.restores.append({"epoch": books.epoch, "reconciled": None})
        books._seat, books._deck = [], _winning_deck()
        return books

    def unfreeze(self):
        self.restores[-1]["reconciled"] = self.wait(1).now
        return self.wait(1)

    def post(self, cause, subject, currency="USDT", reason=None, members=(), **change):
        entry = {"type": statements.ENTRY, "player": self.owner["player"], "number": len(self.entries) + 1}
        entry |= {"time": self.wait(1).now, "currency": currency, "cause": cause, "subject": subject}
        entry |= {"reason": reason, "reference": None, "change": figures(change)}
        self.entries.append(entry | {"previous": self.position()["head"]} | dict(members))
        for name, amount in change.items():
            self.balances[currency][name] = self.balances[currency].get(name, 0) + Decimal(amount)
        return self

    def deposit(self, amount, currency="USDT"):
        return self.post("deposit", f"dep_{len(self.entries)}", currency, available=amount)

    def deal(self, repeats_deck=False, **record):
        """The proof of the seat's next deck, a win of 10 unless told otherwise. It books nothing."""
        previous = digest(self._seat[-1]["record"]) if self._seat else None
        seat = self.owner | {"epoch": self.epoch, "number": len(self._seat) + 1, "previous": previous}
        record = self._deck | record
        if not repeats_deck:
            self._deck = _winning_deck()
        receipt = {"deck_hash": deck_hash(self._deck["salt"], self._deck["deck"])}
        proof = house().proof(commit=seat, receipt=receipt, time=self.now, **record)
        self._seat.append(proof)
        self.proofs.append(proof)
        return proof

    def bet(self, proof):
        return self.post("bet", round_id(proof), available=-20, held=10, in_play=10)

    def settle(self, proof, cause="settlement", **change):
        return self.post(cause, round_id(proof), **{"held": -10, "in_play": -10} | change)

    def win(self, available=30, **change):
        proof = self.deal()
        return self.bet(proof).settle(proof, available=available, **change)

    def lose(self):
        proof = self.deal(**FOLD)
        return self.bet(proof).settle(proof)

    def enrol(self):
        keys = {"play_key": player().key, "withdrawal_key": player("withdrawing").key}
        # Its promise of signed bets starts at a later deck than any that these books deal.
        members = self.owner | keys | {"epoch": self.epoch, "decks": {"three-card": 100}}
        self.others.append(house().sign(statements.ACCOUNT, members))
        return self

    def ask(self, name="wdr_1", by="withdrawing", held=25, asked=(), **payout):
        """Holds 25 for a withdrawal. `asked` changes what the player signs, and the rest the payout."""
        terms = {"currency": "USDT", "amount": "25", "fee": "1.5", "address": "0xmine", "reference": name}
        request = by and player(by).sign(statements.WITHDRAWAL, self.owner | terms | dict(asked))
        terms |= {"withdrawal": name, "request": request and digest(request), "transaction_id": None}
        self.withdrawals[name] = terms | {"state": "pending"} | payout, request
        return self.post("withdrawal", name, available=-held, held=held)

    def send(self, name="wdr_1", state="sent", **change):
        self.withdrawals[name][0].update(state=state, transaction_id="0xpaid")
        return self.post("withdrawal-sent", name, **{"held": -25} | change)

    def position(self):
        head = digest(self.entries[-1]) if self.entries else None
        return self.owner | {"epoch": self.epoch, "time": self.now, "number": len(self.entries), "head": head}

    def statement(self, **changes):
        members = {
            "balances": {code: figures(each) for code, each in self.balances.items() if any(each.values())},
            "addresses": {"ethereum": "0xdeposit"},
            "decks": {"three-card": len(self._seat) + 1},
            "restores": copy.deepcopy(self.restores),
            "covers": None,
        }
        return house().sign(statements.BALANCES, self.position() | members | changes)

    def export(self, *more, after=0, **changes):
        entries = self.entries[after:]
        subjects = {entry["subject"] for entry in entries}
        proofs = [proof for proof in self.proofs if not after or round_id(proof) in subjects]
        payouts = []
        for name, (terms, request) in self.withdrawals.items():
            if name in subjects:
                payouts += [house().sign(statements.PAYOUT, self.position() | terms), request]
        first = self.owner | {"type": statements.EXPORT, "time": self.now}
        listed = [*self.others, *more]
        lines = [digest(first), *(digest(signed["statement"]) for signed in listed)]
        last = self.statement(covers={"after": after, "proofs": len(proofs), "lines": lines}, **changes)
        return copy.deepcopy([first, *entries, *proofs, *filter(None, payouts), *listed, last])

    def root(self, currencies=(), **changes):
        members = {"house": "test", "epoch": self.epoch, "time": self.now, "day": self.now[:10]}
        members |= {"number": 1, "previous": None, "currencies": dict(currencies)}
        return house().sign(statements.LIABILITIES, members | changes)

    def tree(self, *amounts, neighbour="500", hashed=(), salt=None):
        """A root and the inclusion of one or two leaves of USDT. `hashed` changes what they commit to."""
        at = self.position() | dict(hashed)
        leaves, nodes = [], []
        for amount in amounts:
            own_salt = salt or secrets.token_hex(32)
            members = [
                "test",
                self.now[:10],
                "USDT",
                at["player"],
                at["number"],
                at["head"],
                amount,
                own_salt,
            ]
            leaves.append({"currency": "USDT", "amount": amount, "salt": own_salt, "path": []})
            nodes.append({"hash": digest(["cutcard.leaf.v1", *members]), "sum": amount})
        other = top = {"hash": secrets.token_hex(32), "sum": neighbour}
        if leaves:
            top = _parent(other, nodes[0])
            leaves[0]["path"].append(other | {"side": "left"})
        if len(leaves) == 2:
            leaves[0]["path"].append(nodes[1] | {"side": "right"})
            leaves[1]["path"].append(top | {"side": "left"})
            top = _parent(top, nodes[1])
        root = self.root({"USDT": {"hash": top["hash"], "total": top["sum"]}})
        members = self.position() | {"root": digest(root["statement"]), "leaves": leaves}
        return [root, house().sign(statements.INCLUSION, members)]


def _winning_deck():
    cut = {"salt": secrets.token_hex(32), "client_seed": secrets.token_hex(16)}
    return cut | {"deck": stacked(read_rules(SHIPPED_RULES["three-card"]).deck, POKER["dealt"], cut)}


def _parent(left, right):
    text = f"cutcard.node.v1:{left['hash']}:{left['sum']}:{right['hash']}:{right['sum']}"
    return {"hash": hash_text(text), "sum": spelt(Decimal(left["sum"]) + Decimal(right["sum"]))}
