"""Sets, changes and removes limits."""

from cutcard.base.errors import Code, RefusedError
from cutcard.base.money import require_whole_units
from cutcard.house.house import House
from cutcard.house.state import read_state
from cutcard.players.player import find_player
from cutcard.players.protection.counting import count_backlog
from cutcard.players.protection.limits import PLAY_KINDS, Limit, LimitName, limits_in_force, save_limit


async def change_limit(house: House, name: LimitName, wanted: int | None, may_loosen: bool) -> None:
    """`wanted` is None to remove the limit."""
    await find_player(house.store, name.player)
    if name.currency:
        require_whole_units(wanted or 0, name.currency, "amount")
    if name.kind in PLAY_KINDS and wanted is not None:
        await count_backlog(house, name.player)
    async with house.transaction(name.player) as transaction:
        await read_state(transaction)
        now = house.clock()
        limits = await limits_in_force(transaction, name.player, now)
        current = next((limit for limit in limits if limit.name == name), None)
        if current is None:
            if wanted is not None:
                save_limit(transaction, Limit(name, wanted), now)
        elif name.is_looser(wanted, current.amount) and not may_loosen:
            raise RefusedError(Code.FORBIDDEN, "Loosening a limit needs a key with the scope `withdraw` too.")
        elif (changed := current.changed_to(wanted, now)) != current:
            save_limit(transaction, changed, now)
