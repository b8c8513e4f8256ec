"""A seat at one table, as its player uses it."""

from collections.abc import Callable
from typing import TypeVar

from cutcard.client.account import Account
from cutcard.client.amounts import Amount, read_amount, read_currency
from cutcard.client.betting import new_wager, room_to_stake
from cutcard.client.errors import ClientError, RefusedError
from cutcard.client.journal import Seat, Wager
from cutcard.client.models import Round, TableInfo
from cutcard.client.seating import Seating
from cutcard.client.statements import Statements
from cutcard.client.wagering import Wagering
from cutcard.client.witness import Witness
from cutcard_verify.games.rules import read_rules
from cutcard_verify.protocol.encoding import format_amount, format_amounts, parse_amount, parse_amounts

Result = TypeVar("Result")

# The refusals that mean that the seat is not as we last saw it.
_OUT_OF_STEP = ("stale-deck", "conflict", "round-open")


class Table:
    """Made by `Client.sit`."""

    def __init__(self, witness: Witness, account: Account, statements: Statements, info: TableInfo) -> None:
        self.info = info
        self.round: Round | None = None
        """The latest round that was played or resumed here. It is unfinished where it has `actions`."""
        self._witness = witness
        self._statements = statements
        self._game = read_rules(info.rules)
        self._seating = Seating(witness, account, info.id)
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
            try:
                if seat and seat.wager:
                    self.round = self._wagering.carry_on(seat.wager)
                    return self.round
                if seat and seat.shuffling:
                    self._seating.shuffle()
                self._seating.catch_up()
            except RefusedError as refusal:
                # The refusal has brought the seat up to date: another device was first on that deck.
                if refusal.code not in _OUT_OF_STEP or self._is_at(seat):
                    raise
            if wager := self._seating.seat.wager:
                self.round = self._wagering.carry_on(wager)
            return self.round

    def bet(
        self,
        currency: str,
        *,
        ante: Amount = 0,
        pair_plus: Amount = 0,
        six_card: Amount = 0,
        seal: bool = True,
    ) -> Round:
        """Bets, cuts the deck with a fresh seed, and gives the round once it is dealt.

        A signed bet is always sealed. At Red Dog it reserves as much of the Ante as it can for a Raise.
        """
        given = {"ante": ante, "pair_plus": pair_plus, "six_card": six_card}
        bets = {name: stake for name, amount in given.items() if (stake := read_amount(amount))}
        currency = read_currency(currency)
        self._game.check_bets(bets, currency)
        with self._witness.checking(self.info.id):
            self.round = self._on_free_deck(lambda: self._place(currency, bets, seal))
        return self._statements.after(self.round)

    def decide(self, action: str, amount: Amount | None = None) -> Round:
        """Takes one of the round's `actions`. A raise is the most allowed, unless `amount` says less."""
        seat = self._witness.journal.seats.get(self.info.id)
        wager = seat.wager if seat else None
        if wager is None or wager.shown is None:
            raise ClientError(f"No round at {self.info.id} is waiting for a decision.")
        if amount is None and action == "raise" and wager.reserved != "0":
            amount = wager.reserved
        stake = None if amount is None else read_amount(amount)
        placed = self._game.place(parse_amounts(wager.bets), action, stake)
        raised = format_amount(placed["raise"]) if "raise" in placed else None
        with self._witness.checking(self.info.id):
            if wager.decision and (wager.decision, wager.raised) != (action, raised):
                raise ClientError(f"A {wager.decision} has been sent, and may have arrived. Call resume().")
            if wager.reserved and raised not in (None, wager.reserved) and not wager.decision:
                self._check_raise(wager, str(raised))
            self.round = self._wagering.decide(wager, action, raised)
        return self._statements.after(self.round)

    def shuffle(self) -> None:
        """Throws the deck away unplayed, and checks its proof."""
        with self._witness.checking(self.info.id):
            self._on_free_deck(self._seating.shuffle)

    def _place(self, currency: str, bets: dict[str, int], seal: bool) -> Round:
        def reserving(amount: int) -> Round:
            deck = self._seating.seat.commitment
            return self._wagering.begin(
                new_wager(self._witness, deck, currency, format_amounts(bets), amount, seal=seal)
            )

        self._seating.require_trusted_deck()
        ante = bets.get("ante", 0)
        try:
            return reserving(ante)
        except RefusedError as refusal:
            is_short = refusal.code in ("insufficient-funds", "player-limit")
            can_reserve_less = self._witness.identity.play and self._game.hold(bets) < ante
            if not (is_short and can_reserve_less) or self._seating.seat.wager:
                raise
            left = room_to_stake(self._witness, currency) - ante
            if not 0 <= left < ante:
                raise
        return reserving(left)

    def _check_raise(self, wager: Wager, raised: str) -> None:
        """Refuses what the house would, before it is signed: no other decision could be signed after it."""
        if parse_amount(raised) > parse_amount(wager.reserved or "0"):
            message = f"This round has {wager.reserved} {wager.currency} reserved for a Raise."
            raise RefusedError(message, "insufficient-funds", 409, "amount")
        currencies = self._witness.transport.get("/v1/currencies")["currencies"]
        decimals = {each["code"]: each["decimals"] for each in currencies}[wager.currency]
        if len(raised.partition(".")[2]) > decimals:
            message = f"amount: {wager.currency} has at most {decimals} decimals."
            raise RefusedError(message, "invalid-request", 422, "amount")

    def _on_free_deck(self, act: Callable[[], Result]) -> Result:
        """Acts once more, on the new deck, where another of the player's devices has used ours."""
        self._require_free_deck()
        seat = self._seating.seat
        try:
            return act()
        except RefusedError as refusal:
            if refusal.code not in _OUT_OF_STEP or self._is_at(seat):
                raise
        self._require_free_deck()
        return act()

    def _is_at(self, seat: Seat | None) -> bool:
        """Whether nobody else has played this seat's deck, or begun to."""
        now = self._witness.journal.seats.get(self.info.id)
        return now is seat and not (now and now.wager and now.wager.begun_elsewhere)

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
