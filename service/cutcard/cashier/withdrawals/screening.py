"""What a new withdrawal must pass. A repeat or a replay is not screened: it may be older than a rule."""

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import require_whole_units
from cutcard.cashier.terms.terms import Terms, read_terms
from cutcard.cashier.withdrawals.addresses import read_address
from cutcard.cashier.withdrawals.dead_ends import why_lost
from cutcard.cashier.withdrawals.minimums import least_withdrawal
from cutcard.house.state import read_state
from cutcard.players.player import find_player, require_steady_keys
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import format_amount


async def screen_withdrawal(
    reader: Reader, player: str, currency: str, amount: int | None, address: str, fee: int | None = None
) -> Terms:
    """Returns the terms that it would be paid on. `fee` is what the player agreed to, where they said."""
    state = await read_state(reader)
    destination = read_address(currency, address, state.nets)
    if reason := why_lost(destination):
        raise RefusedError(Code.INVALID_REQUEST, f"address: {reason}.", "address")
    terms = await read_terms(reader, currency, destination.network)
    if not terms.withdrawals:
        detail = f"currency: withdrawals of {currency} on {terms.network.title()} are switched off for now."
        raise RefusedError(Code.CONFLICT, detail, "currency")
    current_fee = f"{format_amount(terms.fee)} {currency}"
    if fee not in (None, terms.fee):
        detail = (
            f"fee: the fee for this withdrawal is {current_fee}. Agree to that one. No withdrawal was made."
        )
        raise RefusedError(Code.CONFLICT, detail, "fee")
    if amount is not None:
        require_whole_units(amount, currency, "amount")
        if amount < (least := least_withdrawal(terms, destination.kind)):
            detail = f"amount: the least withdrawal to this address is {format_amount(least)} {currency}."
            if terms.fee:
                detail += f" That includes the fee of {current_fee}."
            raise RefusedError(Code.INVALID_REQUEST, detail, "amount")
    state.require_unfrozen()
    if (await find_player(reader, player)).state == "suspended":
        detail = "This account is suspended, so it cannot withdraw. No withdrawal was made."
        raise RefusedError(Code.ACCOUNT_RESTRICTED, detail)
    await require_steady_keys(reader, player)
    return terms
