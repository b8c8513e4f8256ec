"""A player's time at the tables: the bets that stand, and the rounds played with them."""

from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path

from cutcard.client import Balance, Client, RefusedError, Round, Table
from cutcard.client.amounts import read_amount, to_decimal, total
from cutcard.terminal.screen import Screen, describe_bets
from cutcard_verify.protocol.encoding import format_amount


class Sitting:
    table: Table

    def __init__(self, client: Client, screen: Screen, currency: str, *, seal: bool) -> None:
        self.client = client
        self.screen = screen
        self.currency = currency.strip().upper()
        self.stakes: dict[str, Decimal] = {}
        self.table_id: str | None = None
        self.rounds = 0
        self.evidence: Path | None = None
        self._seal = seal
        self._inclusion: str | None = None
        self._net: Counter[str] = Counter()

    @property
    def open_round(self) -> Round | None:
        return self.table.round if self.table.round and self.table.round.actions else None

    def sit(self, table: str) -> None:
        self.table = self.client.sit(table)
        self.table_id = table
        self.screen.say()
        self.screen.rules(self.table.info, self.currency)
        if self.table.round:
            resumed = self.table.round
            self.screen.say(f"Resuming your round: {describe_bets(resumed.bets)} {resumed.currency}")
            self.show(resumed)

    def choose_currency(self, currency: str) -> None:
        """Stakes go back to the minimum, since the same number may be worth far more in another coin."""
        limits = self.table.info.limits
        if limits and currency not in limits:
            raise ValueError(f"this table takes {', '.join(limits)}")
        self.currency = currency
        self.stakes = {"ante": limits[currency]["ante"][0]} if limits else {}

    def with_stakes(self, typed: Mapping[str, str | None]) -> dict[str, Decimal]:
        given = {bet: to_decimal(read_amount(text)) for bet, text in typed.items() if text is not None}
        return self.stakes | given

    def show_inclusion(self) -> None:
        """Once for each thing that there is to say."""
        if self.client.inclusion not in (None, self._inclusion):
            self._inclusion = self.client.inclusion
            self.screen.say(f"  {self._inclusion}")

    def show_deck(self) -> None:
        self.show_inclusion()
        self.screen.say()
        self.screen.say(f"Deck {self.table.deck_hash}", "dim")
        self.screen.say(f"Key  {self.table.key_fingerprint}", "dim")

    def bet(self, stakes: dict[str, Decimal]) -> Round:
        hand = self.table.bet(self.currency, seal=self._seal, **stakes)
        self.stakes = stakes
        self.screen.say(f"Bet {describe_bets(stakes)} {self.currency}", "bold")
        return hand

    def show(self, hand: Round) -> None:
        self.screen.round(hand, self.table.info)
        if hand.returns is not None:
            self.rounds += 1
            self._net[hand.currency] += total(hand.returns) - total(hand.bets)

    def play_best(self, rounds: int) -> None:
        while self.rounds < rounds or self.open_round:
            if not (hand := self.open_round):
                self.show_deck()
                hand = self.bet(self.stakes)
            if hand.best_action:
                hand = self._decide_or_call(hand.best_action)
                self.screen.say(f"  Decision: {hand.decision}")
            self.show(hand)

    def _decide_or_call(self, action: str) -> Round:
        try:
            return self.table.decide(action)
        except RefusedError as refusal:
            if action != "raise" or refusal.code in ("unauthorized", "forbidden"):
                raise
            self.screen.say(f"  No raise: {refusal}", "yellow")
            return self.table.decide("call")

    def balances(self) -> dict[str, Balance]:
        balances = self.client.balances()
        self.screen.ledger_entries(self.client.other_changes)
        return balances

    def summary(self) -> str:
        nets = (f"{'+' * (net > 0)}{format_amount(net)} {coin}" for coin, net in self._net.items())
        return f"{self.rounds} round{'s' * (self.rounds != 1)} played and verified: {', '.join(nets)}"
