"""A device with a recovery phrase, over bare HTTP."""

import secrets

from cutcard.client.phrase import new_phrase
from cutcard.client.secrets import Secrets
from cutcard_verify.protocol.encoding import hash_text
from cutcard_verify.protocol.statements import SIGN_IN, STOP_KEY_CHANGE
from tests.support.api import Player, ok
from tests.support.signing import SigningPlayer

KEYS = "/v1/me/signing-keys"
ADDRESS = "0x" + "5e" * 20


class Device:
    """`api_key` is the one that its last request would make work."""

    def __init__(self, api, house, phrase=None):
        self.http, self.house = api.http, house
        self.stranger = api.with_key(None)
        self.phrase = phrase or new_phrase()
        self.secrets = Secrets.from_phrase(self.phrase, house)
        self.keys = {"play_key": self.secrets.play.key.hex, "withdrawal_key": self.secrets.withdrawal.hex}

    def signed_sign_in(self, key=None, **changes):
        self.api_key = f"ccp_{secrets.token_urlsafe(32)}"
        statement = {"type": SIGN_IN, "house": self.house, "api_key_hash": hash_text(self.api_key)}
        return (key or self.secrets.withdrawal).sign(statement | changes)

    async def try_sign_up(self, **members):
        body = {**self.keys, "signed": self.signed_sign_in(), **members}
        return await self.stranger.send("POST", "/v1/sign-up", body)

    async def try_sign_in(self, key=None, **changes):
        return await self.stranger.send(
            "POST", "/v1/sign-in", {"signed": self.signed_sign_in(key, **changes)}
        )

    async def sign_up(self, **members):
        return self._player(ok(await self.try_sign_up(**members)))

    async def sign_in(self, key=None):
        return self._player(ok(await self.try_sign_in(key)))

    async def try_stop(self, change, key=None, **changes):
        statement = {"type": STOP_KEY_CHANGE, "house": self.house, "change": change["id"]}
        signed = (key or self.secrets.withdrawal).sign(statement | changes)
        return await self.stranger.send("POST", "/v1/key-changes/stop", {"signed": signed})

    def _player(self, reply):
        created = {"id": reply["player"], "api_key": self.api_key, "referral_code": reply["referral_code"]}
        player = SigningPlayer(Player(self.http, created), self.house)
        player.phrase, player.secrets = self.phrase, self.secrets
        return player


def device_of(api, player):
    return Device(api, player.house, player.phrase)


async def invite(api, player, **members):
    return (await api.post(f"/v1/players/{player.id}/invitations", members))["invitation"]


async def start_change(api, player):
    """Gives the device with the new phrase, and the change."""
    new = Device(api, player.house)
    reply = ok(await new.try_sign_up(invitation=await invite(api, player, replaces_keys=True)))
    return new, reply["change"]


def keys_in(account):
    return {name: account["statement"][name] for name in ("play_key", "withdrawal_key")}
