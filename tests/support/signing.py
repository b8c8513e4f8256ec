"""A player who signs bets, decisions and withdrawals, over bare HTTP."""

import secrets

from cutcard.client.phrase import new_phrase
from cutcard.client.secrets import Secrets
from cutcard_verify.protocol.encoding import digest, hash_text
from cutcard_verify.protocol.statements import BET, DECISION, WITHDRAWAL
from tests.support.api import Player


class SigningPlayer(Player):
    """`changes` go into the statement before it is signed, and leave the request as it was."""

    def __init__(self, player, house):
        vars(self).update(vars(player))
        self.house = house
        self.phrase = new_phrase()
        self.secrets = Secrets.from_phrase(self.phrase, house)

    async def register(self):
        keys = {"play_key": self.secrets.play.key.hex, "withdrawal_key": self.secrets.withdrawal.hex}
        return (await self.post("/v1/me/signing-keys", keys))["account"]

    async def bet_body(self, bets, table="three-card", currency="USDT", reserved=None, **changes):
        commitment = (await self.seat(table))["commitment"]["statement"]
        nonce = changes.pop("nonce", None) or secrets.token_hex(16)
        seed_hash = hash_text(self.secrets.play.seed(digest(commitment), nonce))
        shared = {"currency": currency, "bets": bets, "client_seed_hash": seed_hash}
        statement = {"type": BET, "commitment": digest(commitment), **shared, "nonce": nonce}
        statement["reserved"] = bets.get("ante", "0") if reserved is None else reserved
        signed = self.secrets.play.key.sign(statement | changes)
        return {"deck_hash": commitment["deck_hash"], **shared, "signed": signed}

    async def signed_bet(self, bets, table="three-card", currency="USDT", reserved=None, **changes):
        body = await self.bet_body(bets, table, currency, reserved, **changes)
        return await self.post(f"/v1/tables/{table}/bets", body)

    def seed_of(self, current):
        bet = current["bet"]["statement"]
        return self.secrets.play.seed(bet["commitment"], bet["nonce"])

    async def deal(self, current):
        return await self.act(current, "deal", client_seed=self.seed_of(current))

    def decision(self, current, name, amount=None, **changes):
        """A Raise is all that was reserved, unless `amount` is given."""
        statement = {
            "type": DECISION,
            "acceptance": digest(current["acceptance"]["statement"]),
            "dealt": " ".join(current["cards"].get("player") or current["cards"]["board"]),
            "decision": name,
            "amount": amount or (current["reserved"] if name == "raise" else None),
        }
        return self.secrets.play.key.sign(statement | changes)

    async def decide(self, current, name, amount=None):
        return await self.act(current, name, signed=self.decision(current, name, amount))

    async def play(self, bets, table="three-card", currency="USDT", bold=True):
        current = await self.deal(await self.signed_bet(bets, table, currency))
        return (
            await self.decide(current, current["actions"][0 if bold else 1])
            if current["actions"]
            else current
        )

    def withdrawal_body(self, amount, address, currency="USDT", reference=None, **changes):
        reference = reference or secrets.token_hex(8)
        body = {"currency": currency, "amount": amount, "address": address, "reference": reference}
        statement = {"type": WITHDRAWAL, "house": self.house, "player": self.id, **body, "fee": "0"}
        return {**body, "signed": self.secrets.withdrawal.sign(statement | changes)}


async def signing_player(api, funds=None, **members):
    """With 1000 USDT, unless `funds` maps currencies to other amounts."""
    house = await api.get("/v1/house")
    player = SigningPlayer(await api.new_player(funds, **members), house["house"])
    await player.register()
    return player
