"""What the client gives its caller. Callers read these and never make them, so fields can be added."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from cutcard.client.amounts import parse_change, to_decimal, to_decimals, total
from cutcard_verify.protocol.encoding import Json


@dataclass(frozen=True, kw_only=True)
class Balance:
    available: Decimal
    held: Decimal
    withdraw_only: Decimal


@dataclass(frozen=True, kw_only=True)
class LedgerEntry:
    time: str
    currency: str
    cause: str
    subject: str
    change: Balance
    reason: str | None
    """The operator's, for a correction."""


@dataclass(frozen=True, kw_only=True)
class TableInfo:
    id: str
    rules: Json
    limits: dict[str, dict[str, tuple[Decimal, Decimal]]]
    """By currency, then by bet: the least and the most."""
    house_edge: dict[str, Fraction]
    open: bool


@dataclass(frozen=True, kw_only=True)
class Round:
    id: str
    table: str
    number: int
    state: str
    currency: str
    bets: dict[str, Decimal]
    cards: dict[str, list[str]]
    spread: int | None
    actions: tuple[str, ...]
    decision: str | None
    returns: dict[str, Decimal] | None
    balance: Balance
    proof: Json | None = field(repr=False)
    best_action: str | None = None
    verified: bool = False
    """The round has ended, and its proof and its money have passed every check."""
    other_changes: tuple[LedgerEntry, ...] = ()
    """The latest of whatever else has moved a balance since the last check."""

    @property
    def net(self) -> Decimal | None:
        """Returned less staked, once the round has ended."""
        return None if self.returns is None else to_decimal(total(self.returns) - total(self.bets))


ACCOUNTS = ("available", "held", "withdraw_only")


def parse_accounts(view: Json) -> list[int]:
    return [parse_change(view.get(account) or "0") for account in ACCOUNTS]


def balance_from(view: Json) -> Balance:
    return Balance(**dict(zip(ACCOUNTS, map(to_decimal, parse_accounts(view)), strict=True)))


def entry_from(view: Json) -> LedgerEntry:
    texts = {name: str(view[name]) for name in ("time", "currency", "cause", "subject")}
    return LedgerEntry(**texts, change=balance_from(view["change"]), reason=view.get("reason"))


def table_from(view: Json, closed: list[str]) -> TableInfo:
    def span(limit: Json) -> tuple[Decimal, Decimal]:
        amounts = to_decimals(limit)
        return amounts["min"], amounts["max"]

    return TableInfo(
        id=str(view["id"]),
        rules=view["rules"],
        limits={
            currency: {bet: span(limit) for bet, limit in limits.items()}
            for currency, limits in view["limits"].items()
        },
        house_edge={bet: Fraction(*map(int, edge.split("/"))) for bet, edge in view["house_edge"].items()},
        open=view["id"] not in closed,
    )


def round_from(view: Json) -> Round:
    plain = ("id", "table", "number", "state", "currency", "cards", "spread", "decision", "proof")
    return Round(
        **{name: view[name] for name in plain},
        bets=to_decimals(view["bets"]),
        actions=tuple(view["actions"]),
        returns=None if view["returns"] is None else to_decimals(view["returns"]),
        balance=balance_from(view["balance"]),
    )
