"""Fills a SQLite store with real rounds, played through the dealer without HTTP.

python -m bench.fill FOLDER ROUNDS
"""

import asyncio
import json
import secrets
import sys
from pathlib import Path

from cutcard.base.settings import Settings
from cutcard.cashier.deposits.deposits import credit_deposit
from cutcard.dealer.actions import Action, act
from cutcard.dealer.betting import Bet, place_bet
from cutcard.dealer.seating import take_seat
from cutcard.house.house import House
from cutcard.house.opening import open_house
from cutcard.players.signup import create_player
from cutcard_verify.protocol.encoding import COIN

PLAYERS = 64
PLAYER_KEYS_FILE = "player-keys.json"


async def fill(folder: Path, rounds: int) -> None:
    async with open_house(Settings(data_dir=folder / "data", keys_dir=folder / "keys")) as house:
        keys = await asyncio.gather(*(_play(house, -(-rounds // PLAYERS)) for _ in range(PLAYERS)))
    # Written last, so that it also says that the store is complete.
    (folder / PLAYER_KEYS_FILE).write_text(json.dumps(keys))


async def _play(house: House, rounds: int) -> str:
    created = await create_player(house, None, None, None)
    player = created["id"]
    await credit_deposit(house, player, "USDT", 10**9 * COIN, player)
    commitment = (await take_seat(house, player, "three-card"))["commitment"]
    for _ in range(rounds):
        bet = Bet(commitment["statement"]["deck_hash"], "USDT", {"ante": COIN}, secrets.token_hex(16))
        dealt = await place_bet(house, player, "three-card", bet)
        commitment = (await act(house, player, dealt["id"], Action("play")))["proof"]["receipt"]
    return str(created["api_key"])


if __name__ == "__main__":
    asyncio.run(fill(Path(sys.argv[1]), int(sys.argv[2])))
