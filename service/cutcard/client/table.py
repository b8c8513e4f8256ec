"""A seat at one table, as its player uses it."""

from cutcard.client.amounts import Amount, read_amount
from cutcard.client.errors import ClientError
from cutcard.client.models import Round, TableInfo
from cutcard.client.seating import Seating
from cutcard.client.wagering import Wagering
from cutcard.client.witness import Witness
from cutcard_verify.games.rules import read_rules
from cutcard_verify.protocol.encoding import format_amount, format_amounts, parse_amounts


class Table:
    """Made by `Client.sit`."""

    def __init__(self, witness: Witness, info: TableInfo) -> None:
        self.info = info
        self.round: Round | None = None
        """The latest round that was played or resumed here. It is unfinished where it has `actions`."""
        self._witness = witness
        self._game = read_rules(info.rules)
        self._seating = Seating(witness, info.id)
        self._wagering = Wagering(self._seating, self._game)

    @property
    def deck_hash(self) -> str:
        """Of the deck that the house has committed to."""
        return self._committed("deck_hash")

    @property
    def key_fingerprint(self) -> str:
        """Of the key that signed for that deck."""
        return self._committed("key")

    def resume(self) -> Round | None:
        """Takes up what a crash, a lost connection or a stop left undone. Gives the round, if one was."""
        with self._witness.checking(self.info.id):
            self.round = None
            seat = self._witness.journal.seats.get(self.info.id)
            if seat and seat.wager:
                self.round = self._wagering.carry_on(seat.wager)
                return self.round
            if seat and seat.shuffling:
                self._seating.shuffle()
            self._seating.catch_up()
            return None

    def bet(
        self,
        currency: str,
        *,
        ante: Amount = 0,
        pair_plus: Amount = 0,
        six_card: Amount = 0,
        seal: bool = True,
    ) -> Round:
        """Bets, cuts the deck with a fresh seed, and gives the round once it is dealt."""
        given = {"ante": ante, "pair_plus": pair_plus, "six_card": six_card}
        bets = {name: stake for name, amount in given.items() if (stake := read_amount(amount))}
        currency = currency.strip().upper()
        if not currency.isascii():
            raise ValueError("a currency is a code such as USDT")
        self._game.check_bets(bets, currency)
        with self._witness.checking(self.info.id):
            self._require_free_deck()
            self._seating.require_trusted_deck()
            self.round = self._wagering.begin(currency, format_amounts(bets), sealed=seal)
            return self.round

    def decide(self, action: str, amount: Amount | None = None) -> Round:
        """Takes one of the round's `actions`. A raise is the Ante unless `amount` says less."""
        seat = self._witness.journal.seats.get(self.info.id)
        wager = seat.wager if seat else None
        if wager is None or wager.shown is None:
            raise ClientError(f"No round at {self.info.id} is waiting for a decision.")
        stake = None if amount is None else read_amount(amount)
        placed = self._game.place(parse_amounts(wager.bets), action, stake)
        raised = format_amount(placed["raise"]) if "raise" in placed else None
        with self._witness.checking(self.info.id):
            if wager.decision and (wager.decision, wager.raised) != (action, raised):
                raise ClientError(f"A {wager.decision} has been sent, and may have arrived. Call resume().")
            self.round = self._wagering.decide(wager, action, raised)
            return self.round

    def shuffle(self) -> None:
        """Throws the deck away unplayed, and checks its proof."""
        with self._witness.checking(self.info.id):
            self._require_free_deck()
            self._seating.shuffle()

    def _require_free_deck(self) -> None:
        if self.info.id not in self._witness.journal.seats:
            self._seating.catch_up()
        if self._seating.seat.shuffling:
            self._seating.shuffle()
        if self._seating.seat.wager:
            raise ClientError(f"A round at {self.info.id} is unfinished. Call resume(), then decide it.")

    def _committed(self, member: str) -> str:
        if self.info.id not in self._witness.journal.seats:
            self.resume()
        return str(self._seating.seat.commitment["statement"][member])
