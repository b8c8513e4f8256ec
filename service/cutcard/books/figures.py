"""What a ledger entry adds to the books. Figures are lists of integers, stored in the order given here."""

from operator import add

from cutcard.ledger.entries import PLAYER_ACCOUNTS, Legs

Figures = list[int]

OWED = (*PLAYER_ACCOUNTS, "in_play")
MOVEMENTS = (
    "deposits",
    "deposit_reversals",
    "withdrawals",
    "fees",
    "games",
    "charity",
    "prizes",
    "commission",
    "adjustments",
    "shortfalls",
    "grants",
)
"""Each is a change in what the house owes, as the house's own accounts tell it."""
CHANGES = (*OWED, "held_for_withdrawals", *MOVEMENTS)

PROFIT_PARTS = ("game_win", "prizes", "commission", "adjustments", "shortfalls", "fees")

_MOVEMENT_OF_ACCOUNT = {
    "house": "games",
    "charity": "charity",
    "fees": "fees",
    "adjustments": "adjustments",
    "shortfall": "shortfalls",
    "demo": "grants",
}
_PLACES = {name: place for place, name in enumerate(CHANGES)}


def changes_of(cause: str, legs: Legs) -> Figures:
    changes = [0] * len(CHANGES)
    for account, leg in legs.items():
        if account in OWED:
            changes[_PLACES[account]] += leg
        else:
            changes[_PLACES[_movement(cause, account)]] -= leg
    if cause.startswith("withdrawal"):
        changes[_PLACES["held_for_withdrawals"]] = legs.get("held", 0)
    return changes


def profit_parts(changes: Figures) -> Figures:
    """The win and the fees lower what the house owes. The other four are costs, which raise it."""
    costs = [changes[_PLACES[name]] for name in ("prizes", "commission", "adjustments", "shortfalls")]
    return [-changes[_PLACES["games"]], *costs, -changes[_PLACES["fees"]]]


def profit_figures(parts: Figures, rate: int | None) -> Figures:
    """How many entries lack a rate, then the parts in coins, then the parts in unrounded dollars."""
    return [int(rate is None), *parts, *(part * (rate or 0) for part in parts)]


def with_profit(parts: Figures) -> Figures:
    game_win, prizes, commission, adjustments, shortfalls, fees = parts
    return [*parts, game_win - prizes - commission - adjustments - shortfalls + fees]


def added(total: Figures | None, more: Figures) -> Figures:
    return list(map(add, total, more)) if total else more


def load_figures(stored: str) -> Figures:
    return list(map(int, stored.split()))


def dump_figures(figures: Figures) -> str:
    return " ".join(map(str, figures))


def _movement(cause: str, account: str) -> str:
    if account == "cashier":
        return {"deposit": "deposits", "deposit-reversal": "deposit_reversals"}.get(cause, "withdrawals")
    if account == "promotions":
        return "commission" if cause == "commission" else "prizes"
    return _MOVEMENT_OF_ACCOUNT[account]
