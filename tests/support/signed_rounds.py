"""Signed rounds with known cards, and the ways of handing them in."""

from hashlib import sha512

from cutcard.client.secrets import PlayerKey
from cutcard_verify.protocol.encoding import canonical, hash_text

STRANGER = PlayerKey(b"\x07" * 32)
SEED = "a seed that is known before the deck"
WINNING_HAND = "Kh 9d 4c Js 8d 3c"
WINNING_SPREAD = "3c Ad 9h"
_GROUP_ORDER = 2**252 + 27742317777372353535851937790883648493


async def stacked_bet(player, stack, cards, bets, table="three-card", reserved=None):
    """A sealed round that `SEED` deals these cards in. The house cannot tell how a seed was made."""
    await stack(player, cards, table, SEED)
    body = await player.bet_body(bets, table, reserved=reserved, client_seed_hash=hash_text(SEED))
    return await player.post(f"/v1/tables/{table}/bets", body | {"client_seed_hash": hash_text(SEED)})


async def stacked_deal(player, stack, cards, bets, table="three-card", reserved=None):
    sealed = await stacked_bet(player, stack, cards, bets, table, reserved)
    return await player.act(sealed, "deal", client_seed=SEED)


async def relay(api, current, client_seed=SEED, **members):
    body = {"client_seed": client_seed, **members}
    return await api.with_key(None).send("POST", f"/v1/rounds/{current['id']}/relay", body)


def signed_again(player, signed):
    """Another good signature for the same statement, as Safari would make: RFC 8032 with another nonce."""
    point = bytes.fromhex(STRANGER.hex)
    challenge = sha512(point + bytes.fromhex(signed["statement"]["key"]) + canonical(signed["statement"]))
    product = int.from_bytes(challenge.digest(), "little") * _scalar(player.secrets.play.key)
    response = (_scalar(STRANGER) + product) % _GROUP_ORDER
    return {**signed, "signature": (point + response.to_bytes(32, "little")).hex()}


def _scalar(key):
    hashed = sha512(key._private.private_bytes_raw()).digest()
    return int.from_bytes(hashed[:32], "little") & (2**254 - 8) | 2**254


def spoilt(signed):
    signature = signed["signature"]
    return {**signed, "signature": signature[:70] + "01"[signature[70] == "0"] + signature[71:]}
