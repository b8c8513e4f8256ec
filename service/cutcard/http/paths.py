"""Checks that a path names something, for a route's `exists`."""

from cutcard.dealer.history import find_round, owner_of
from cutcard.http.call import Call
from cutcard.players.player import find_player


async def table_exists(call: Call) -> None:
    call.house.table(call.path_params["table"])


async def player_exists(call: Call) -> None:
    await find_player(call.house.store, call.path_params["player_id"])


async def round_exists(call: Call) -> None:
    await owner_of(call.house.store, call.path_params["round_id"])


async def own_round_exists(call: Call) -> None:
    await find_round(call.house.store, call.player, call.path_params["round_id"])
