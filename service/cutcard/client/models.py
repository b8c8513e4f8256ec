"""What the client gives its caller. Callers read these and never make them, so fields can be added."""

from dataclasses import dataclass, field, fields
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

from cutcard.client.amounts import parse_change, to_decimal, to_decimals, total
from cutcard_verify.protocol.encoding import Json, parse_amount

Flat = TypeVar("Flat", "CashierTerms", "DepositAddress", "Payment", "Withdrawal")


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
    reserved: Decimal | None = None
    """What a signed round holds for its Play or Raise. None in an unsigned round."""
    notice: str | None = None
    """Something to tell the player, such as that the round was begun on another device."""

    @property
    def net(self) -> Decimal | None:
        """Returned less staked, once the round has ended."""
        return None if self.returns is None else to_decimal(total(self.returns) - total(self.bets))


@dataclass(frozen=True, kw_only=True)
class SignUpTerms:
    open: bool
    """Whether anybody may sign up. If not, the operator's site at `url` gives invitations."""
    url: str | None
    text: str | None
    hash: str | None
    """Pass it to `sign_up` to accept `text`."""


@dataclass(frozen=True, kw_only=True)
class KeyChange:
    """The operator is replacing the account's keys with these, as for a lost phrase."""

    id: str
    play_key: str
    withdrawal_key: str
    effective: str


@dataclass(frozen=True, kw_only=True)
class CashierTerms:
    """How one currency comes in and goes out on one network."""

    deposits: bool
    withdrawals: bool
    least_deposit: Decimal
    least_withdrawal: Decimal
    fee: Decimal
    confirmations: int | None
    """What a deposit needs. None where no teller serves this network."""
    instructions: str | None
    """The operator's plain text on how to deposit."""


@dataclass(frozen=True, kw_only=True)
class DepositAddress:
    currency: str
    network: str
    address: str
    least_deposit: Decimal
    confirmations: int | None
    withdraw_only: bool
    """Coins sent now could not be bet. Warn the player before you show the address."""


@dataclass(frozen=True, kw_only=True)
class Payment:
    """Coins that were sent to the player's deposit address."""

    id: str
    time: str
    currency: str
    amount: Decimal
    address: str
    network: str
    transaction_id: str
    state: str
    """One of confirming, too-small, credited, gone and reversed."""
    confirmations: int
    needed: int | None


@dataclass(frozen=True, kw_only=True)
class WithdrawalQuote:
    network: str
    fee: Decimal
    """Pass it to `withdraw` to agree to it."""
    payout: Decimal
    """What would arrive."""


@dataclass(frozen=True, kw_only=True)
class Withdrawal:
    id: str
    time: str
    currency: str
    amount: Decimal
    fee: Decimal
    payout: Decimal
    """What arrives: `amount` less `fee`."""
    address: str
    network: str
    reference: str
    state: str
    transaction_id: str | None
    reason: str | None
    """Why the house rejected or cancelled it, or why it failed."""


@dataclass(frozen=True, kw_only=True)
class RaceStanding:
    race: str
    name: str
    state: str
    end: str
    players: int
    rank: int | None
    """None until a round of the player's has counted."""
    counted_usd: Decimal
    prize: Decimal | None
    """What this rank would win, in `currency`."""
    currency: str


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
        reserved=_optional_amount(view.get("reserved")),
    )


def key_change_from(view: Json | None) -> KeyChange | None:
    return KeyChange(**{each.name: str(view[each.name]) for each in fields(KeyChange)}) if view else None


def flat_from(model: type[Flat], view: Json) -> Flat:
    """For a model whose fields are members of the reply, under the same names."""
    members: dict[str, Any] = {
        each.name: to_decimal(parse_amount(view[each.name])) if each.type is Decimal else view[each.name]
        for each in fields(model)
    }
    return model(**members)


def quote_from(view: Json, amount: int) -> WithdrawalQuote:
    """Only the amount and the fee are signed, so the payout comes from those and not from the house."""
    fee = parse_amount(view["fee"])
    return WithdrawalQuote(network=view["network"], fee=to_decimal(fee), payout=to_decimal(amount - fee))


def standing_from(leaderboard: Json) -> RaceStanding:
    race, own = leaderboard["race"], leaderboard["you"] or {}
    return RaceStanding(
        race=race["id"],
        **{name: race[name] for name in ("name", "state", "end", "currency")},
        players=leaderboard["players"],
        rank=own.get("rank"),
        counted_usd=Decimal(own.get("counted_usd", 0)),
        prize=_optional_amount(own.get("prize")),
    )


def _optional_amount(text: str | None) -> Decimal | None:
    return None if text is None else to_decimal(parse_amount(text))
