"""The legs of a lost event: those that it carries or, from version 1.0.0, those that its data states."""

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import require_whole_units
from cutcard.ledger.balances import Balance
from cutcard.ledger.entries import Legs, PlayerAccount, sum_legs
from cutcard.recovery.lost_event import LostEvent, read_signed_amount

SPENDING_ACCOUNTS: tuple[PlayerAccount, ...] = ("available", "withdraw_only")


def lost_legs(event: LostEvent, stated: Legs, before: Balance, accounts: tuple[PlayerAccount, ...]) -> Legs:
    """`stated` is what the event's data says of every account but the player's spending accounts.

    The rest went to the first of `accounts`, or came from each in turn. Only an entry says in what parts.
    """
    change = -sum(stated.values())
    if event.entries is None:
        parts = dict(before.taking(-change, *accounts))
        # The event shows that the money was there, so a lack of it is no debt of this step's.
        return sum_legs([stated, {accounts[0]: parts.pop("shortfall")}, parts])
    legs = _carried_legs(event)
    spent: Legs = {account: legs[account] for account in accounts if account in legs}
    if (
        legs != sum_legs([stated, spent])
        or sum(legs.values()) != 0
        or any(leg * change <= 0 for leg in spent.values())
    ):
        raise _at_odds()
    return legs


def _carried_legs(event: LostEvent) -> Legs:
    try:
        legs = sum_legs(
            {account: read_signed_amount(change) for account, change in entry["legs"].items()}
            for entry in event.entries or ()
        )
    except (AttributeError, KeyError, TypeError, ValueError):
        raise _at_odds() from None
    for change in legs.values():
        require_whole_units(change, event.currency, "entries")
    if not event.type.startswith("round."):
        return legs
    # A restore leaves no round's money reserved, so what the ending frees is in `available` already.
    ended = dict(legs)
    return sum_legs([{"available": ended.pop("held", 0) + ended.pop("in_play", 0)}, ended])


def _at_odds() -> RefusedError:
    return RefusedError(Code.INVALID_REQUEST, "entries: they are not those of this event's data.")
