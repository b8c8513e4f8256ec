"""Playing: the seat, the shuffle, the bet and the actions."""

from typing import Annotated

from fastapi import Path
from pydantic import Field

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import Amount, Body, Currency, Hash, Seed
from cutcard.dealer import actions, betting, seating
from cutcard.dealer.shapes import ActionName, Round, Seat, Shuffle
from cutcard.house.tables.shapes import Bets
from cutcard.http.call import Call
from cutcard.http.paths import own_round_exists, table_exists
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import PlayerScope
from cutcard.players.signatures import SentSigned

routes = Routes("Play", exists=table_exists)
TableId = Annotated[str, Path(examples=["three-card"])]
_STAKE_REFUSALS = (
    Code.CONFLICT,
    Code.BET_LIMIT,
    Code.INSUFFICIENT_FUNDS,
    Code.ACCOUNT_RESTRICTED,
    Code.PLAYER_LIMIT,
    Code.SIGNATURE_REQUIRED,
    Code.WRONG_SIGNATURE,
)


class BetRequest(Body):
    deck_hash: Hash = Field(description="From the seat's current commitment.")
    currency: Currency
    bets: Bets = Field(examples=[{"ante": "10", "pair_plus": "5"}])
    client_seed: Seed | None = Field(None, description="Cuts the deck, which is dealt at once.")
    client_seed_hash: Hash | None = Field(None, description="Seals the bet; send the seed with `deal`.")
    signed: SentSigned | None = Field(None, description="The `cutcard.bet.v1`, where the account has keys.")


class ActionRequest(Body):
    action: ActionName
    client_seed: Seed | None = Field(None, description="With `deal`: the seed that was sealed.")
    amount: Amount | None = Field(
        None,
        description="With `raise`: at most the Ante. By default the signed amount, or else the Ante.",
    )
    signed: SentSigned | None = Field(None, description="The `cutcard.decision.v1`, in a signed round.")


class ShuffleRequest(Body):
    deck_hash: Hash


@routes.add(
    "POST /v1/tables/{table}/bets",
    PlayerScope.PLAY,
    refusals=[*_STAKE_REFUSALS, Code.STALE_DECK, Code.TABLE_CLOSED, Code.HOUSE_FROZEN],
)
async def place_bet(call: Call, table: TableId, body: BetRequest) -> Round:
    """Bets on the seat's current deck. It also holds Three Card's Play bet, or what a signed bet reserves."""
    if body.client_seed and body.client_seed_hash:
        detail = "client_seed_hash: send it or client_seed, not both."
        raise RefusedError(Code.INVALID_REQUEST, detail, "client_seed_hash")
    amounts = {name: amount for name, amount in vars(body.bets).items() if amount is not None}
    bet = betting.Bet(
        body.deck_hash, body.currency, amounts, body.client_seed, body.client_seed_hash, body.signed
    )
    return await betting.place_bet(call.house, call.player, table, bet)


@routes.add(
    "POST /v1/rounds/{round_id}/actions",
    PlayerScope.PLAY,
    exists=own_round_exists,
    refusals=[*_STAKE_REFUSALS, Code.WRONG_SEED],
)
async def take_action(call: Call, round_id: str, body: ActionRequest) -> Round:
    """Takes one of the round's `actions`. Once the round ends, `proof.receipt` commits to the next deck."""
    if (body.action == "deal") != (body.client_seed is not None):
        detail = "client_seed: `deal` needs it, and no other action takes it."
        raise RefusedError(Code.INVALID_REQUEST, detail, "client_seed")
    if body.amount is not None and body.action != "raise":
        raise RefusedError(Code.INVALID_REQUEST, "amount: only `raise` takes one.", "amount")
    if body.signed and body.action == "deal":
        raise RefusedError(Code.INVALID_REQUEST, "signed: only a decision is signed.", "signed")
    action = actions.Action(body.action, body.client_seed, body.amount, body.signed)
    return await actions.act(call.house, call.player, round_id, action)


@routes.add("POST /v1/tables/{table}/seat", PlayerScope.PLAY)
async def take_seat(call: Call, table: TableId) -> Seat:
    """The commitment to the current deck, and that deck's unfinished round if it has one."""
    return await seating.take_seat(call.house, call.player, table)


@routes.add("POST /v1/tables/{table}/shuffle", PlayerScope.PLAY, refusals=[Code.STALE_DECK, Code.ROUND_OPEN])
async def shuffle(call: Call, table: TableId, body: ShuffleRequest) -> Shuffle:
    """Throws the current deck away unplayed, and reveals it."""
    return await seating.reshuffle(call.house, call.player, table, body.deck_hash)
