"""Who is playing: from an API key, a phrase or a play secret to a player who is signed in.

Signing in makes an API key on this device, which is kept for the next visit. A phrase is kept only at a demo.
"""

import secrets
from contextlib import suppress
from dataclasses import dataclass, replace

from cutcard.client.errors import ClientError, RefusedError
from cutcard.client.phrase import PhraseError, new_phrase, read_phrase
from cutcard.client.pins import Pins
from cutcard.client.secrets import PlayerKey, PlaySecret, Secrets
from cutcard.client.transport import Transport
from cutcard_verify.protocol.encoding import Json, hash_text
from cutcard_verify.protocol.statements import SIGN_IN

_API_KEY_BYTES = 32


@dataclass(frozen=True, repr=False)
class Identity:
    player: str
    play: PlaySecret | None = None
    withdrawal: PlayerKey | None = None
    demo_phrase: str | None = None


def read_api_key(typed: str) -> str:
    """An API key is sent to the house, so a secret that was pasted in its place must be caught first."""
    api_key = typed.strip()
    if api_key.lower().startswith("ccs_"):
        raise ClientError("This is a play secret, not an API key. It has not been sent.")
    if len(api_key.split()) > 1 or _is_phrase(api_key):
        raise ClientError("An API key is one word, so this may be a recovery phrase. It has not been sent.")
    return api_key


def _is_phrase(typed: str) -> bool:
    try:
        return bool(read_phrase(typed))
    except PhraseError:
        return False


class Door:
    """Leaves the transport with the player's API key. `saved` is `house.json`, open for editing."""

    def __init__(self, transport: Transport, pins: Pins, saved: Json) -> None:
        self._transport = transport
        self._pins = pins
        self._saved = saved

    def enter(self, api_key: str | None, phrase: str | None, play: PlaySecret | None) -> Identity:
        withdrawal = None
        if phrase:
            own = Secrets.from_phrase(phrase, self._pins.house)
            play, withdrawal = own.play, own.withdrawal
        if api_key:
            self._transport.use_key(api_key)
            player = self._saved["players"].get(hash_text(api_key)) or self._ask_who(api_key)
            return Identity(player, play, withdrawal)
        if play:
            return Identity(self._sign_in(withdrawal or play.key), play, withdrawal)
        return self._enter_demo()

    def sign_up(self, phrase: str, details: Json) -> Json:
        own = Secrets.from_phrase(phrase, self._pins.house)
        keys = {"play_key": own.play.key.hex, "withdrawal_key": own.withdrawal.hex}
        return self._make_api_key("/v1/sign-up", own.withdrawal, keys | details)

    def _enter_demo(self) -> Identity:
        saved = self._saved
        if not self._pins.is_demo:
            message = "This house plays for real money, and needs a recovery phrase or an API key."
            raise RefusedError(message, "unauthorized", 401)
        if not (saved["demo_api_key"] or saved["demo_phrase"]):
            saved["demo_phrase"] = new_phrase()
            terms = self._transport.get("/v1/sign-up")["terms"]
            self.sign_up(saved["demo_phrase"], {"terms": terms and terms["hash"]})
        try:
            if saved["demo_api_key"]:
                return Identity(self._ask_who(saved["demo_api_key"]))
            return replace(self.enter(None, saved["demo_phrase"], None), demo_phrase=saved["demo_phrase"])
        except RefusedError as refusal:
            if refusal.code in ("unauthorized", "not-found"):
                cause = "The house no longer knows the demo player that is saved here."
                raise self._pins.demo_reset(cause) from None
            raise

    def _sign_in(self, key: PlayerKey) -> str:
        if api_key := self._saved["api_keys"].get(key.hex):
            with suppress(RefusedError):  # It was revoked, or lost in a restore.
                return self._ask_who(api_key)
        self._make_api_key("/v1/sign-in", key, {})
        return self._ask_who(self._saved["api_keys"][key.hex])

    def _make_api_key(self, path: str, key: PlayerKey, details: Json) -> Json:
        api_key = f"ccp_{secrets.token_urlsafe(_API_KEY_BYTES)}"
        signed = key.sign({"type": SIGN_IN, "house": self._pins.house, "api_key_hash": hash_text(api_key)})
        self._transport.http.headers.pop("Authorization", None)
        reply: Json = self._transport.post(path, {"signed": signed, **details})
        self._saved["api_keys"][key.hex] = api_key
        return reply

    def _ask_who(self, api_key: str) -> str:
        """The first answer is pinned."""
        self._transport.use_key(api_key)
        player = self._transport.get("/v1/me")["id"]
        return str(self._saved["players"].setdefault(hash_text(api_key), player))
