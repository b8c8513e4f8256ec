"""The relay's steps. Whoever knows a signed round's seed may take them, and nobody else learns anything."""

from typing import get_args

from cutcard.dealer import shapes
from cutcard.dealer.actions import Action, take
from cutcard.dealer.step import load_round
from cutcard.house.house import House
from cutcard.players.signatures import PlayerSigned, wrong_signature
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import hash_text


async def sealed_by(reader: Reader, round_id: str, client_seed: str) -> str | None:
    """The player whose signed round was sealed with this seed. It takes no lock, so a guess delays nobody."""
    select = "SELECT player FROM rounds WHERE id = ? AND client_seed_hash = ? AND bet_signature IS NOT NULL"
    player: str | None = await reader.value(select, round_id, bytes.fromhex(hash_text(client_seed)))
    return player


async def relay_seed(house: House, player: str, round_id: str, client_seed: str) -> shapes.PublicRound:
    return await _relay(house, player, round_id, Action("deal", client_seed))


async def relay_decision(
    house: House, player: str, round_id: str, signed: PlayerSigned
) -> shapes.PublicRound:
    name = signed["statement"].get("decision")
    for decision in get_args(shapes.Decision):
        if name == decision:
            return await _relay(house, player, round_id, Action(decision, signed=signed))
    raise wrong_signature("the statement's `decision` must be play, fold, raise or call")


async def _relay(house: House, player: str, round_id: str, action: Action) -> shapes.PublicRound:
    async with house.transaction(player) as transaction:
        step, current = await load_round(house, transaction, player, round_id)
        await take(step, current, action)
        return current.public_view()
