"""A real test-net house in its own process, driven without `await`, as the teller drives it."""

import secrets
import shutil
from dataclasses import dataclass

import httpx

from cutcard.client.phrase import new_phrase
from cutcard.client.secrets import Secrets
from cutcard_verify.protocol.statements import WITHDRAWAL
from tests.support.api import ok
from tests.support.processes import OPERATOR_KEY

NETWORKS = {"BTC": "bitcoin", "LTC": "litecoin"}


def network_of(currency):
    return NETWORKS.get(currency, "ethereum")


@dataclass
class Gambler:
    id: str
    key: str
    secrets: Secrets | None = None


class Casino:
    def __init__(self, node):
        self.node, self.url = node, node.url
        self.http = httpx.Client(base_url=node.url, timeout=60, verify=False)
        self.id = self.get("/v1/house")["house"]
        scoped = self.post("/v1/operator/keys", {"name": "teller", "scopes": ["cashier", "events"]})
        self.teller_key = scoped["api_key"]

    def get(self, path, player=None, **query):
        return ok(self.http.get(path, params=query, headers=_headers(player)))

    def post(self, path, body=None, player=None):
        return ok(self.http.post(path, json=body, headers=_headers(player)))

    def new_player(self, funds=None, signs=False):
        """`funds` maps currencies to amounts, which are credited by hand."""
        created = self.post("/v1/players", {})
        player = Gambler(created["id"], created["api_key"])
        for currency, amount in (funds or {}).items():
            body = {"currency": currency, "amount": amount, "reference": secrets.token_hex(8)}
            self.post(f"/v1/players/{player.id}/deposits", body)
        if signs:
            player.secrets = Secrets.from_phrase(new_phrase(), self.id)
            keys = {"play_key": player.secrets.play.key.hex, "withdrawal_key": player.secrets.withdrawal.hex}
            self.post("/v1/me/signing-keys", keys, player)
        return player

    def address(self, player, currency):
        """The teller must have made a pass, to stock the house."""
        body = {"currency": currency, "network": network_of(currency)}
        return self.post("/v1/deposit-addresses", body, player)["address"]

    def payments(self, player):
        """Newest first."""
        return self.get("/v1/payments", player)["payments"]

    def balance(self, player, currency, part="available"):
        return self.get("/v1/balances", player)["balances"][currency][part]

    def withdraw(self, player, amount, currency, address, reference=None, fee="0"):
        """Returns the id of an approved withdrawal."""
        reference = reference or secrets.token_hex(8)
        body = {"currency": currency, "amount": amount, "address": address, "reference": reference}
        if player.secrets:
            statement = {"type": WITHDRAWAL, "house": self.id, "player": player.id, **body, "fee": fee}
            body["signed"] = player.secrets.withdrawal.sign(statement)
        requested = self.post("/v1/withdrawals", body, player)
        return self.post(f"/v1/withdrawals/{requested['id']}/approve")["id"]

    def withdrawal(self, withdrawal_id):
        return self.get(f"/v1/cashier/withdrawals/{withdrawal_id}")

    def run(self, *arguments):
        """A `cutcard` command that must succeed."""
        finished = self.node.run(*arguments)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout

    def back_up(self):
        path = self.node.folder / f"backup-{secrets.token_hex(4)}.sqlite3"
        self.run("backup", path)
        return path

    def restore(self, backup):
        """Leaves the house serving, and frozen."""
        self.node.kill()
        shutil.rmtree(self.node.folder / "data")
        self.run("restore", backup)
        self.node.start()

    def unfreeze(self):
        self.post(
            "/v1/reconciliation/unfreeze", {"confirmed": ["withdrawals", "deposits", "keys", "exclusions"]}
        )


def _headers(player):
    return {"Authorization": f"Bearer {player.key if player else OPERATOR_KEY}"}
