"""What a new withdrawal must pass. A repeat or a replay is not screened: it may be older than a rule."""

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import require_whole_units
from cutcard.cashier.withdrawals.addresses import read_address
from cutcard.cashier.withdrawals.dead_ends import why_lost
from cutcard.cashier.withdrawals.minimums import least_withdrawal
from cutcard.house.state import read_state
from cutcard.players.player import find_player, require_steady_keys
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import format_amount


async def screen_withdrawal(
    reader: Reader, player: str, currency: str, amount: int | None, address: str
) -> str:
    """Returns the network that it would be paid on."""
    state = await read_state(reader)
    destination = read_address(currency, address, state.nets)
    if reason := why_lost(destination):
        raise RefusedError(Code.INVALID_REQUEST, f"address: {reason}.", "address")
    if amount is not None:
        require_whole_units(amount, currency, "amount")
        if amount < (least := least_withdrawal(currency, destination.kind)):
            detail = f"amount: the least withdrawal to this address is {format_amount(least)} {currency}."
            raise RefusedError(Code.INVALID_REQUEST, detail, "amount")
    state.require_unfrozen()
    if (await find_player(reader, player)).state == "suspended":
        detail = "This account is suspended, so it cannot withdraw. No withdrawal was made."
        raise RefusedError(Code.ACCOUNT_RESTRICTED, detail)
    await require_steady_keys(reader, player)
    return destination.network
