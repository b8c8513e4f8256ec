"""Three Card Poker: the Ante and Play against the dealer, the ante bonus, and two side bets."""

from collections.abc import Mapping, Sequence
from enum import Enum

from cutcard_verify.games.cards import DECK, QUEEN
from cutcard_verify.games.game import Bets, Game, IllegalPlay, Settlement
from cutcard_verify.games.hands import Category, Strength, paytable_row, six_card_row, strength
from cutcard_verify.protocol.encoding import Json, parse_amounts

SIDE_BETS = ("pair_plus", "six_card")
LOWEST_QUALIFYING = Strength(Category.HIGH_CARD, (QUEEN, 3, 2))


class Showdown(Enum):
    """How the Ante ended. The values are for people."""

    WIN = "player wins"
    UNQUALIFIED = "dealer does not qualify"
    TIE = "tie"
    LOSS = "dealer wins"
    FOLD = "fold"


class ThreeCardPoker(Game):
    def __init__(self, document: Json) -> None:
        self.document = document
        self.deck = DECK
        self.opening_bets = ("ante", *(name for name in SIDE_BETS if document[name] is not None))
        self._six_card_caps = parse_amounts(document["six_card_max_win"] or {})

    def _check_combination(self, bets: Bets, currency: str) -> None:
        if "ante" not in bets and (self.document["ante_required"] or "pair_plus" not in self.opening_bets):
            raise IllegalPlay("ante", "this table needs an ante")
        if "ante" not in bets and "pair_plus" not in bets:
            raise IllegalPlay("ante", "this table needs an ante or a pair_plus")
        if "six_card" in bets and currency not in self._six_card_caps:
            raise IllegalPlay("six_card", f"six_card is not offered in {currency}")

    def hold(self, bets: Bets) -> int:
        return bets.get("ante", 0)

    def choices(self, cards: Sequence[str], bets: Bets) -> tuple[str, ...]:
        return ("play", "fold") if "ante" in bets else ()

    def shown(self, cards: Sequence[str]) -> list[str]:
        return list(cards[:3])

    def revealed(self, cards: Sequence[str], *, expired: bool = False) -> list[str]:
        return list(cards[:6])

    def layout(self, dealt: Sequence[str]) -> dict[str, list[str]]:
        return {"player": list(dealt[:3]), "dealer": list(dealt[3:6])}

    def place(self, bets: Bets, decision: str, amount: int | None = None) -> dict[str, int]:
        if decision not in self.choices((), bets):
            raise IllegalPlay("decision", f"this round does not offer {decision}")
        if amount is not None:
            raise IllegalPlay("amount", f"{decision} takes no amount")
        return {**bets, "play": bets["ante"]} if decision == "play" else dict(bets)

    def showdown(self, player: Strength, dealer: Strength) -> Showdown:
        """How a hand that is played fares."""
        if dealer < LOWEST_QUALIFYING:
            return Showdown.UNQUALIFIED
        if player == dealer:
            return Showdown.TIE
        return Showdown.WIN if player > dealer else Showdown.LOSS

    def ante_returns(self, player: Strength, showdown: Showdown, ante: int) -> dict[str, int]:
        """What the Ante, the Play and the ante bonus bring back."""
        if showdown is Showdown.FOLD:
            returns = {"ante": 0}
        elif showdown is Showdown.UNQUALIFIED:
            returns = {"ante": 2 * ante, "play": ante}
        elif showdown is Showdown.LOSS:
            returns = {"ante": 0, "play": 0}
        elif showdown is Showdown.TIE and self.document["tie"] == "push":
            returns = {"ante": ante, "play": ante}
        else:
            returns = {"ante": 2 * ante, "play": 2 * ante}
        if self._pays_bonus(showdown) and (odds := _odds(self.document["ante_bonus"], player)):
            returns["ante_bonus"] = odds * ante
        return returns

    def _pays_bonus(self, showdown: Showdown) -> bool:
        when = self.document["ante_bonus_when"]
        if when == "win":
            # A tie that goes to the player is paid as a win, so there too the dealer has lost.
            return showdown is Showdown.WIN or (showdown is Showdown.TIE and self.document["tie"] == "player")
        return when == "always" or showdown is not Showdown.FOLD

    def pair_plus_return(self, player: Strength, stake: int) -> int:
        odds = _odds(self.document["pair_plus"], player)
        return stake * (odds + 1) if odds else 0

    def _six_card_return(self, cards: Sequence[str], stake: int, currency: str) -> int:
        odds: int = self.document["six_card"].get(six_card_row(cards), 0)
        return stake + min(stake * odds, self._six_card_caps[currency]) if odds else 0

    def _settle(self, cards: Sequence[str], bets: Bets, decision: str | None, currency: str) -> Settlement:
        dealt = self.revealed(cards)
        player = strength(dealt[:3])
        counted = sum(bets.values())
        returns = {}
        if decision is not None:
            showdown = self.showdown(player, strength(dealt[3:])) if decision == "play" else Showdown.FOLD
            returns = self.ante_returns(player, showdown, bets["ante"])
            if showdown is Showdown.UNQUALIFIED:
                counted -= bets["play"]
        standing = decision != "fold" or not self.document["fold_loses_side_bets"]
        if "pair_plus" in bets:
            returns["pair_plus"] = self.pair_plus_return(player, bets["pair_plus"]) if standing else 0
        if "six_card" in bets:
            returns["six_card"] = self._six_card_return(dealt, bets["six_card"], currency) if standing else 0
        return Settlement(dealt, returns, counted)

    def _expire(self, cards: Sequence[str], bets: Bets, currency: str) -> Settlement:
        fold = self._settle(cards, bets, "fold", currency)
        forfeited = sum(bets.values()) if self.document["fold_loses_side_bets"] else bets["ante"]
        return Settlement(fold.dealt, fold.returns, counted=0, forfeited=forfeited)


def _odds(paytable: Mapping[str, int] | None, hand: Strength) -> int:
    return paytable.get(paytable_row(hand, paytable), 0) if paytable else 0
