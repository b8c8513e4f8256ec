"""Red Dog: will a third card fall strictly between the first two?"""

from collections.abc import Sequence

from cutcard_verify.games.cards import DECK, RANK_OF
from cutcard_verify.games.game import Bets, Game, IllegalPlay, Settlement
from cutcard_verify.protocol.encoding import Json


class RedDog(Game):
    def __init__(self, document: Json) -> None:
        self.document = document
        self.deck = DECK * document["decks"]
        self.opening_bets = ("ante",)

    def _check_combination(self, bets: Bets, currency: str) -> None:
        if "ante" not in bets:
            raise IllegalPlay("ante", "this table needs an ante")

    def spread(self, dealt: Sequence[str]) -> int | None:
        if len(dealt) < 2:
            return None
        between = abs(RANK_OF[dealt[0]] - RANK_OF[dealt[1]]) - 1
        return between if between > 0 else None

    def spread_odds(self, spread: int) -> int:
        paytable: list[int] = self.document["spread"]
        return paytable[min(spread, len(paytable)) - 1]

    def choices(self, cards: Sequence[str], bets: Bets) -> tuple[str, ...]:
        return ("raise", "call") if self.spread(cards) else ()

    def shown(self, cards: Sequence[str]) -> list[str]:
        return list(cards[:2])

    def revealed(self, cards: Sequence[str], *, expired: bool = False) -> list[str]:
        neighbours = abs(RANK_OF[cards[0]] - RANK_OF[cards[1]]) == 1
        return list(cards[: 2 if expired or neighbours else 3])

    def layout(self, dealt: Sequence[str]) -> dict[str, list[str]]:
        return {"board": list(dealt[:3])}

    def place(self, bets: Bets, decision: str, amount: int | None = None) -> dict[str, int]:
        if decision == "raise":
            amount = bets["ante"] if amount is None else amount
            if not 0 < amount <= bets["ante"]:
                raise IllegalPlay("amount", "a raise must be above zero and at most the ante")
            return {**bets, "raise": amount}
        if decision != "call":
            raise IllegalPlay("decision", f"this round does not offer {decision}")
        if amount is not None:
            raise IllegalPlay("amount", "call takes no amount")
        return dict(bets)

    def _settle(self, cards: Sequence[str], bets: Bets, decision: str | None, currency: str) -> Settlement:
        dealt = self.revealed(cards)
        low, high = sorted((RANK_OF[cards[0]], RANK_OF[cards[1]]))
        if high - low == 1 or low == high != RANK_OF[cards[2]]:
            return Settlement(dealt, dict(bets), counted=0)
        if low == high:
            multiple = self.document["three_of_a_kind"] + 1
        else:
            multiple = self.spread_odds(high - low - 1) + 1 if low < RANK_OF[cards[2]] < high else 0
        returns = {name: stake * multiple for name, stake in bets.items()}
        return Settlement(dealt, returns, counted=sum(bets.values()))

    def _expire(self, cards: Sequence[str], bets: Bets, currency: str) -> Settlement:
        return Settlement(self.revealed(cards, expired=True), {"ante": 0}, counted=0, forfeited=bets["ante"])
