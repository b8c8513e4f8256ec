"""The account's signing keys as the house has them, and what the withdrawal key signs."""

import logging
from operator import itemgetter

from cutcard.client.errors import ClientError, RefusedError, safe_to_print
from cutcard.client.models import KeyChange, key_change_from
from cutcard.client.secrets import PlayerKey
from cutcard.client.trust.seats import judge_account
from cutcard.client.witness import Witness
from cutcard_verify.protocol.encoding import Json
from cutcard_verify.protocol.statements import ACCOUNT, STOP_KEY_CHANGE, WITHDRAWAL

_PATH = "/v1/me/signing-keys"
_terms = itemgetter("house", "player", "epoch", "play_key", "withdrawal_key")
_log = logging.getLogger("cutcard.client")


class Account:
    def __init__(self, witness: Witness) -> None:
        self._witness = witness
        self._identity = witness.identity
        self._transport = witness.transport
        self.key_change: KeyChange | None = None

    def check(self) -> None:
        """Registers our keys where the house has none: when a phrase is taken up, and after a restore."""
        witness, play, withdrawal = self._witness, self._identity.play, self._identity.withdrawal
        if play is None:
            return
        told = self.key_change
        reply = self.fetch()
        saved = witness.journal.account and witness.journal.account["statement"]
        seen: Json = {
            "house": witness.pins.house,
            "player": self._identity.player,
            "epoch": self._transport.get("/v1/house")["epoch"],
            "play_key": play.key.hex,
            "withdrawal_key": withdrawal and withdrawal.hex,
            "saved": saved,
            "change": reply["change"],
        }
        verdict = judge_account(**seen, account=self._take(reply["account"]))
        if verdict.code == "register":
            verdict = judge_account(**seen, account=self._take(self._register(play.key)))
        if verdict.code == "keys-changed" and not (saved and saved["play_key"] == play.key.hex):
            # They never were our keys, so nothing has changed, and no stop should outlast this client.
            raise RefusedError(verdict.message, "conflict", 409)
        witness.obey(verdict)
        if verdict.code == "key-change" and told != self.key_change:
            _log.warning("%s", safe_to_print(verdict.message))

    def fetch(self) -> Json:
        reply: Json = self._transport.get(_PATH)
        self._witness.exhibits["account"] = reply
        self.key_change = key_change_from(reply["change"])
        return reply

    def stop_key_change(self, key: PlayerKey) -> None:
        if change := self.fetch()["change"]:
            statement = {"type": STOP_KEY_CHANGE, "house": self._witness.pins.house, "change": change["id"]}
            self._transport.post("/v1/key-changes/stop", {"signed": key.sign(statement)})
            self.fetch()

    def withdraw(self, key: PlayerKey | None, request: Json) -> Json:
        if key:
            whose = {"house": self._witness.pins.house, "player": self._identity.player}
            signed = key.sign({"type": WITHDRAWAL, **whose, **request})
            self._witness.journal.append(signed)
            request = {**request, "signed": signed}
        withdrawal: Json = self._transport.post("/v1/withdrawals", request)
        return withdrawal

    def _register(self, play_key: PlayerKey) -> Json:
        if self._identity.withdrawal is None:
            raise ClientError("This account has no signing keys. Connect once with its API key and phrase.")
        keys = {"play_key": play_key.hex, "withdrawal_key": self._identity.withdrawal.hex}
        account: Json = self._transport.post(_PATH, keys)["account"]
        return account

    def _take(self, signed: Json | None) -> Json | None:
        if signed is None:
            return None
        journal = self._witness.journal
        self._witness.check_past_statement(signed, ACCOUNT)
        statement: Json = signed["statement"]
        if journal.account is None or _terms(statement) != _terms(journal.account["statement"]):
            journal.append(signed)
            journal.account = signed
            journal.save()
        return statement
