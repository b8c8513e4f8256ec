"""The teller's own checks of a withdrawal, for which it does not take the house's word."""

from cutcard_teller.alerts import Alert
from cutcard_teller.chain import ChainSettings, Order
from cutcard_teller.claims import order_of, reference_of
from cutcard_teller.player_keys import has_keys, hear_of_key, is_trusted
from cutcard_teller.state import DAY_MS, SetupError, State
from cutcard_verify.protocol.encoding import Json, format_amount
from cutcard_verify.protocol.player_signatures import is_signed_by_player
from cutcard_verify.protocol.statements import WITHDRAWAL

PAID_ANOTHER = "Its transaction paid another withdrawal, of the same amount to the same address."
"""Why a payout failed. It still counts as paid here, since the house may have made the other one up."""

_MAY_BE_PAID = f"(step != 'failed' OR reason = '{PAID_ANOTHER}')"
_OTHERS_OF_PLAYER = (
    f"SELECT id FROM payouts JOIN transfers USING (id) WHERE player = ? AND id != ? AND {_MAY_BE_PAID}"
)


def screen(state: State, settings: ChainSettings, withdrawal: Json) -> Alert | None:
    """Why the teller will not sign this payout. A person can overrule any reason but a second payment."""
    name, order = withdrawal["id"], order_of(withdrawal)
    select = f"{_OTHERS_OF_PLAYER} AND reference = ?"
    if twin := state.value(select, withdrawal["player"], name, reference_of(withdrawal)):
        return Alert("already-paid", f"{name} has the reference of {twin}, which the teller paid. Reject it.")
    if order.amount <= 0 or order.currency not in settings.currencies:
        return Alert("cannot-pay", f"{name} leaves nothing to pay, or its currency has no table. Reject it.")
    objection = (
        _about_signature(state, withdrawal)
        or _about_restore(state, withdrawal)
        or _about_caps(state, settings, name, order)
    )
    if objection is None:
        return None
    summary = f"{format_amount(order.amount)} {order.currency} of {withdrawal['player']} to {order.address}"
    hold = state.row("SELECT * FROM holds WHERE withdrawal = ? AND summary = ?", name, summary)
    if hold is None:
        state.write("REPLACE INTO holds VALUES (?, ?, 0)", name, summary)
    elif hold["is_allowed"]:
        return None
    advice = "To pay it anyway, run `cutcard-teller allow`."
    return Alert(objection.code, f"{name} ({summary}) waits: {objection.message}. {advice}")


def allow(state: State, withdrawal_id: str) -> str:
    """Returns what was allowed. The permission holds only for that player, amount and address."""
    update = "UPDATE holds SET is_allowed = 1 WHERE withdrawal = ? RETURNING summary"
    summary: str | None = state.value(update, withdrawal_id)
    if summary is None:
        raise SetupError(f"The teller has not held {withdrawal_id} back for a reason that you can overrule.")
    return summary


def _about_signature(state: State, withdrawal: Json) -> Alert | None:
    player, signed = withdrawal["player"], withdrawal["signed"]
    if key := withdrawal["withdrawal_key"]:
        hear_of_key(state, player, key, state.clock())
    if signed is None:
        is_needed = has_keys(state, player)
        return Alert("bad-signature", "the account has keys, and it is not signed") if is_needed else None
    expected = {name: withdrawal[name] for name in ("player", "currency", "amount", "fee", "address")}
    expected |= {"type": WITHDRAWAL, "house": state.fact("house"), "reference": reference_of(withdrawal)}
    if not key or signed["statement"] != expected | {"key": key} or not is_signed_by_player(signed):
        return Alert("bad-signature", "the account's key did not sign this very withdrawal")
    if not is_trusted(state, player, key):
        return Alert("new-key", "the teller first heard of its key less than 72 hours ago")
    return None


def _about_restore(state: State, withdrawal: Json) -> Alert | None:
    select = f"{_OTHERS_OF_PLAYER} AND epoch != ?"
    if state.row(select, withdrawal["player"], withdrawal["id"], state.fact("epoch")):
        return Alert("player-unreconciled", "the restored house may lack an earlier payout to this player")
    return None


def _about_caps(state: State, settings: ChainSettings, withdrawal_id: str, order: Order) -> Alert | None:
    caps = settings.currencies[order.currency]
    if order.amount > caps.max_payout:
        return Alert("over-cap", "it is above max_payout")
    if paid_in_a_day(state, order.currency, but=withdrawal_id) + order.amount > caps.max_daily:
        return Alert("over-cap", "it would take the last 24 hours' payouts above max_daily")
    return None


def paid_in_a_day(state: State, currency: str, but: str = "") -> int:
    rows = state.rows(
        "SELECT amount FROM transfers WHERE network = ? AND currency = ? AND time > ? "
        f"AND purpose = 'payout' AND {_MAY_BE_PAID} AND id != ?",
        state.network,
        currency,
        state.clock() - DAY_MS,
        but,
    )
    return sum(int(row["amount"]) for row in rows)
