"""Takes a bet: one to a deck, however often it is sent."""

from dataclasses import dataclass

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import require_whole_units
from cutcard.dealer import shapes, transitions
from cutcard.dealer.admission import admit_bet
from cutcard.dealer.consent import check_bet, signed_amount
from cutcard.dealer.round_rows import insert_round
from cutcard.dealer.rounds import Round, State
from cutcard.dealer.seating import stale_deck
from cutcard.dealer.seats import Commitment
from cutcard.dealer.step import Step, load_seat, load_used_deck
from cutcard.house.house import House
from cutcard.house.tables.table import Table
from cutcard.players.signatures import PlayerSigned
from cutcard.store.base import Transaction
from cutcard_verify.games.game import IllegalPlay


@dataclass(slots=True, repr=False)
class Bet:
    deck_hash: str
    currency: str
    amounts: dict[str, int]
    client_seed: str | None = None
    client_seed_hash: str | None = None
    signed: PlayerSigned | None = None

    def is_same_as(self, earlier: Round) -> bool:
        seed_in_bet = None if earlier.client_seed_hash else earlier.client_seed
        return (
            (self.currency, self.client_seed, self.client_seed_hash)
            == (earlier.currency, seed_in_bet, earlier.client_seed_hash)
            and self.placed() == earlier.opening_bets
            and _statement_of(self.signed) == _statement_of(earlier.signed_bet)
        )

    def placed(self) -> dict[str, int]:
        return {name: amount for name, amount in self.amounts.items() if amount}


def _statement_of(signed: PlayerSigned | None) -> object:
    """A repeat may carry another signature, since some libraries never sign the same way twice."""
    return signed and signed["statement"]


async def place_bet(house: House, player: str, table_id: str, bet: Bet) -> shapes.Round:
    table = house.table(table_id)
    bets = _legal_bets(table, bet)
    async with house.transaction(player) as transaction:
        seat = await load_seat(house, transaction, player, table.id, bet.currency)
        if seat is None or not seat.offers(bet.deck_hash):
            return await _repeated_bet(house, transaction, player, table.id, bet)
        step = seat.step
        new = _proposed_round(step, seat.commitment, bet, bets)
        check_bet(new, step.player.play_key, bet.client_seed_hash)
        await admit_bet(seat, table, new)
        transitions.take_stakes(step, new)
        if bet.client_seed_hash:
            await transitions.seal(step, new, bet.client_seed_hash)
        else:
            await transitions.deal(step, new, bet.client_seed)
        insert_round(transaction, new)
        return step.view(new)


def _proposed_round(step: Step, commitment: Commitment, bet: Bet, bets: dict[str, int]) -> Round:
    new = Round(step.seat, commitment, State.SEALED, step.now, bet.currency, bets)
    if bet.signed:
        new.signed_bet, new.reserved = bet.signed, signed_amount(bet.signed, "reserved")
    return new


def _legal_bets(table: Table, bet: Bet) -> dict[str, int]:
    """A bet of zero is no bet, except one that the rules need, which is left to fail the limits."""
    bets = bet.placed()
    for name, amount in bets.items():
        require_whole_units(amount, bet.currency, f"bets.{name}")
    try:
        table.rules.game.check_bets(bets, bet.currency)
    except IllegalPlay as illegal:
        if bet.amounts.get(illegal.member) == 0:
            return {illegal.member: 0, **bets}
        member = f"bets.{illegal.member}"
        raise RefusedError(Code.INVALID_REQUEST, f"{member}: {illegal}.", member) from None
    return bets


async def _repeated_bet(
    house: House, transaction: Transaction, player: str, table: str, bet: Bet
) -> shapes.Round:
    used = await load_used_deck(house, transaction, player, table, bet.deck_hash)
    if used is None or used[1].state is State.RESHUFFLED:
        raise stale_deck()
    step, earlier = used
    is_same = bet.is_same_as(earlier)
    play_key = earlier.play_key if is_same else step.player.play_key
    check_bet(_proposed_round(step, earlier.commitment, bet, bet.placed()), play_key, bet.client_seed_hash)
    if not is_same:
        detail = f"deck_hash: this deck has taken another bet, in round {earlier.id}."
        raise RefusedError(Code.CONFLICT, detail, "deck_hash")
    return step.view(earlier)
