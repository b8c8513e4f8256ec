"""The one interface to every game, so that callers never ask which game a table plays.

`cards` is always the cut deck, or as much of its start as the answer needs. Amounts are ints of
10^-18 coin and odds are whole numbers, so nothing is rounded. Table limits are the service's concern.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cutcard_verify.protocol.encoding import Json, format_amount

Bets = Mapping[str, int]


class IllegalPlay(ValueError):  # noqa: N818
    """The rules forbid this. `member` is a bet's name, or "bets", "reserved", "decision" or "amount"."""

    def __init__(self, member: str, message: str) -> None:
        super().__init__(message)
        self.member = member


@dataclass(frozen=True, slots=True)
class Settlement:
    dealt: list[str]
    returns: dict[str, int]
    counted: int
    forfeited: int = 0
    """What an expiry sends to charity."""


class Game(ABC):
    document: Json
    deck: tuple[str, ...]
    opening_bets: tuple[str, ...]

    def check_bets(self, bets: Bets, currency: str) -> None:
        """Raise IllegalPlay unless a round may open with these bets."""
        for name, amount in bets.items():
            if name not in self.opening_bets:
                offered = ", ".join(self.opening_bets)
                raise IllegalPlay(name, f"{name!r} is not an opening bet here; this table offers {offered}")
            if amount <= 0:
                raise IllegalPlay(name, f"{name} must be above zero")
        self._check_combination(bets, currency)

    def check_reserved(self, bets: Bets, reserved: int) -> None:
        """Raise IllegalPlay unless a signed bet may hold this much for its Play or Raise."""
        least, most = self.hold(bets), bets.get("ante", 0)
        if not least <= reserved <= most:
            allowed = format_amount(most) if least == most else f"at most {format_amount(most)}"
            raise IllegalPlay("reserved", f"these bets reserve {allowed}, not {format_amount(reserved)}")

    def settle(self, cards: Sequence[str], bets: Bets, decision: str | None, currency: str) -> Settlement:
        """End a round. `bets` includes the Play or Raise, as `place` gave it."""
        choices = self.choices(cards, bets)
        if decision not in (choices or (None,)):
            offered = " or ".join(choices) or "no decision"
            raise IllegalPlay("decision", f"this round takes {offered}, but got {decision or 'none'}")
        return self._settle(cards, bets, decision, currency)

    def expire(self, cards: Sequence[str], bets: Bets, currency: str) -> Settlement:
        """End a round whose decision never came."""
        if not self.choices(cards, bets):
            raise IllegalPlay("decision", "a round that ends at the deal cannot expire")
        return self._expire(cards, bets, currency)

    def hold(self, bets: Bets) -> int:
        """What the balance must cover beyond the opening bets."""
        return 0

    def spread(self, dealt: Sequence[str]) -> int | None:
        """Red Dog's spread, where the face-up cards have one."""
        return None

    @abstractmethod
    def choices(self, cards: Sequence[str], bets: Bets) -> tuple[str, ...]:
        """The decisions on offer, the bolder first; none where the round ends at the deal."""

    @abstractmethod
    def shown(self, cards: Sequence[str]) -> list[str]:
        """The cards that are face up before the decision."""

    @abstractmethod
    def revealed(self, cards: Sequence[str], *, expired: bool = False) -> list[str]:
        """The cards that are face up once the round is settled, or has expired."""

    @abstractmethod
    def layout(self, dealt: Sequence[str]) -> dict[str, list[str]]:
        """The face-up cards by their place on the table."""

    @abstractmethod
    def place(self, bets: Bets, decision: str, amount: int | None = None) -> dict[str, int]:
        """The opening bets with the decision's own bet added. Only a raise takes an amount."""

    @abstractmethod
    def _check_combination(self, bets: Bets, currency: str) -> None: ...

    @abstractmethod
    def _settle(
        self, cards: Sequence[str], bets: Bets, decision: str | None, currency: str
    ) -> Settlement: ...

    @abstractmethod
    def _expire(self, cards: Sequence[str], bets: Bets, currency: str) -> Settlement: ...
