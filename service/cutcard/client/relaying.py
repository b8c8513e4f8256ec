"""Hands in a stalled round for its player, with no API key, and judges what the house does with it.

A refusal tells against the house only for a valid seed, and a legal decision on the cards that the relay
shows, in the current epoch and before the deadline. A file can be made to draw any other refusal.
"""

from collections.abc import Callable

from cutcard.client.errors import ClientError, RefusedError, UnreachableError
from cutcard.client.pins import split_at_last_leak
from cutcard.client.stalled import StalledRound
from cutcard.client.transport import Transport
from cutcard.client.witness import now_ms
from cutcard_verify.checks import CheckError, Keyring, Proof, UnreadableError, check_proof, load_public_key
from cutcard_verify.checks.conduct import is_dated_ahead
from cutcard_verify.checks.consent import describe_decision
from cutcard_verify.protocol.encoding import Json, digest, parse_amount, parse_time
from cutcard_verify.protocol.player_signatures import is_signed_by_player
from cutcard_verify.protocol.statements import EXPIRY_MS

_CARDS_SHOWN_IN_RED_DOG = 2


class HouseAtFaultError(ClientError):
    """The house did what an honest one never does."""


class Relay:
    def __init__(self, transport: Transport, stalled: StalledRound, say: Callable[[str], None]) -> None:
        self._transport = transport
        self._stalled = stalled
        self._say = say
        self._acceptance = stalled.acceptance["statement"]
        self.proof: Json | None = None
        """As the house gave it, whether or not it passed."""

    def hand_in(self, pinned: Keyring | None) -> Proof | None:
        """The checked proof, or None where the round waits for a decision that the file lacks."""
        published = self._transport.get("/v1/keys")
        keyring = pinned or Keyring(load_public_key(key["pem"]) for key in published["keys"])
        keyring.follow(published["rotations"])
        self._stalled.check(keyring)
        try:
            view = self._take_steps()
        except HouseAtFaultError as fault:
            if excuse := self._excuse(published):
                raise ClientError(f"{fault} That does not tell against it, since {excuse}.") from None
            raise
        return None if view["state"] == "open" else self._check_proof(view["proof"], keyring, published)

    def _take_steps(self) -> Json:
        view = self._send_seed()
        decision = self._stalled.decision
        if view["state"] == "open":
            self._say(f"The house took the seed, and shows {_shown(view)}.")
            if decision:
                view = self._send_decision(decision, view)
        if view["state"] != "open" and not view["proof"]:
            raise HouseAtFaultError(f"The house says that the round is {view['state']}, and gives no proof.")
        return view

    def _send_seed(self) -> Json:
        try:
            return self._post({})
        except RefusedError as refusal:
            raise HouseAtFaultError(f"The house refused the seed ({refusal.code}): {refusal}") from None

    def _send_decision(self, decision: Json, dealt: Json) -> Json:
        try:
            view = self._post({"signed": decision})
        except RefusedError as refusal:
            # The player, or another relay, may have ended the round meanwhile.
            if (view := self._send_seed())["state"] != "open":
                return view
            conduct = f"The house refused the decision ({refusal.code}): {refusal}"
        else:
            if view["state"] != "open":
                return view
            conduct = "The house answered the decision, and left the round open."
        if flaw := self._flaw_in(decision):
            raise ClientError(f"{conduct} That does not tell against it, since {flaw}.")
        if (signed_for := decision["statement"]["dealt"]) != _shown(dealt):
            raise ClientError(
                f"{conduct} The decision was made on other cards, {signed_for}. The file or the house is "
                "wrong about them. Keep this output: once the round ends, its proof shows which."
            )
        raise HouseAtFaultError(conduct)

    def _post(self, members: Json) -> Json:
        body = {"client_seed": self._stalled.seed, **members}
        try:
            view: Json = self._transport.post(f"/v1/rounds/{self._stalled.id}/relay", body)
        except UnreachableError as silence:
            stall = "It did answer a request for its keys. If this lasts, it is stalling the round."
            raise UnreachableError(f"{silence} {stall}") from None
        return view

    def _excuse(self, published: Json) -> str | None:
        commitment = self._stalled.commitment["statement"]
        if parse_time(self._transport.get("/v1/house")["epoch"]) > parse_time(commitment["epoch"]):
            return "it has been restored from a backup, which returns the stakes of unfinished rounds"
        if now_ms() >= parse_time(self._acceptance["time"]) + EXPIRY_MS:
            return "the round's 90 days are over"
        return self._excuse_of_a_leak(published)

    def _excuse_of_a_leak(self, published: Json) -> str | None:
        _, leaked = split_at_last_leak(published)
        if self._acceptance["key"] in Keyring(map(load_public_key, leaked)).fingerprints:
            return "it has declared the key that signed this file leaked, so a thief could have made the file"
        return None

    def _flaw_in(self, decision: Json) -> str | None:
        statement = decision["statement"]
        if statement["key"] != self._stalled.bet["statement"]["key"] or not is_signed_by_player(decision):
            return "the key that signed the bet did not sign the decision"
        if statement["acceptance"] != digest(self._acceptance):
            return "the decision is for another round"
        if not self._is_legal(statement["decision"], statement["amount"], statement["dealt"]):
            return (
                f"this round does not allow {describe_decision(statement['decision'], statement['amount'])}"
            )
        return None

    def _is_legal(self, decision: str, amount: str | None, cards: str) -> bool:
        """The player's own cards tell the game, since the house could lay them out as the other."""
        if len(cards.split()) != _CARDS_SHOWN_IN_RED_DOG:
            return decision in ("play", "fold") and amount is None
        if decision != "raise" or amount is None:
            return decision == "call" and amount is None
        currencies = self._transport.get("/v1/currencies")["currencies"]
        decimals = {each["code"]: each["decimals"] for each in currencies}[self._acceptance["currency"]]
        is_within = 0 < parse_amount(amount) <= parse_amount(self._acceptance["reserved"])
        return is_within and len(amount.partition(".")[2]) <= decimals

    def _check_proof(self, value: Json, keyring: Keyring, published: Json) -> Proof:
        self.proof = value
        try:
            proof = check_proof(value, keyring)
        except UnreadableError as error:
            raise HouseAtFaultError(f"The house ended the round with an unreadable proof: {error}.") from None
        except CheckError as error:
            if error.code == "untrusted-key":
                raise ClientError(f"The round has ended, but its proof cannot be checked: {error}.") from None
            raise HouseAtFaultError(f"The house's proof fails ({error.code}): {error}.") from None
        if proof.acceptance != self._acceptance:
            conduct = "The house gave a proof of another bet than the one in the file."
            if excuse := self._excuse_of_a_leak(published):
                raise ClientError(f"{conduct} That does not tell against it, since {excuse}.")
            raise HouseAtFaultError(conduct)
        ending, dated = proof.record["ending"], proof.record["time"]
        if is_dated_ahead(ending, dated, now_ms()):
            raise HouseAtFaultError(
                f"The house says that the round is {ending} as of {dated}, "
                "which by this computer's clock has not come yet. It has not waited its 90 days."
            )
        return proof


def _shown(view: Json) -> str:
    return " ".join(view["cards"].get("player") or view["cards"]["board"])
