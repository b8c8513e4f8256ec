"""Plays a small real year through the API: every table and currency, the cashier, rates and a race."""

import random
from pathlib import Path

from cutcard.base.clock import DAY_MS, HOUR_MS, system_clock
from cutcard.base.money import CURRENCIES
from cutcard.base.settings import Settings
from cutcard.house.opening import open_house
from cutcard.monitoring.returns import count_events
from cutcard_verify.protocol.encoding import format_time
from tests.cashier.paying import report, report_wallets, stock
from tests.cashier.steps import take_steps, withdraw
from tests.promotions.support import count
from tests.support.api import Api, Player
from tests.support.houses import Clock, serving
from tests.support.processes import OPERATOR_KEY

PLAYERS = 21
ROUNDS = 2000
_ROUNDS_BETWEEN_PAYMENTS = 10
_ROUNDS_IN_RACE = ROUNDS // 12


def settings_in(folder: Path) -> Settings:
    return Settings(data_dir=folder / "data", keys_dir=folder / "keys", operator_key=OPERATOR_KEY)


async def play_year(folder: Path) -> None:
    """It ends an hour ago. The first player refers the others."""
    chance = random.Random(0)
    clock = Clock(format_time(system_clock() - 365 * DAY_MS - HOUR_MS))
    async with open_house(settings_in(folder), clock) as house, serving(house) as api:
        await api.post("/v1/referral/terms", {"share": "0.25"})
        tables = (await api.get("/v1/tables"))["tables"]
        players: list[Player] = []
        for number in range(PLAYERS):
            referrer = players[0].referral_code if players else None
            names = {"name": f"Player {number}", "reference": f"customer-{number}", "referrer": referrer}
            players.append(await api.new_player(dict.fromkeys(CURRENCIES, "10000"), **names))
            await stock(api, number, player=players[-1].id)
        for number in range(ROUNDS):
            if number % _ROUNDS_BETWEEN_PAYMENTS == 0:
                await _set_rates(api, chance)
                await _pay_in_and_out(api, players, number)
            if number == ROUNDS - _ROUNDS_IN_RACE:
                race = {"name": "Month", "currency": "USDT", "prizes": ["100", "50"], "reference": "month"}
                await api.post("/v1/races", race | {"end": format_time(clock.now + 365 * DAY_MS)})
            clock.advance(365 * DAY_MS // ROUNDS)
            table, currency = chance.choice(tables), chance.choice(CURRENCIES)
            ante = {"ante": table["limits"][currency]["ante"]["min"]}
            current = await players[number % PLAYERS].bet(
                ante, table["id"], currency, client_seed=str(number)
            )
            if current["actions"]:
                await players[number % PLAYERS].act(current, current["actions"][0])
        await withdraw(players[1], "25")
        await report_wallets(api)
        await count(house)
        while await count_events(house):
            pass


async def _set_rates(api: Api, chance: random.Random) -> None:
    await api.post(
        "/v1/rates", {"rates": {currency: f"{chance.uniform(1, 2):.6f}" for currency in CURRENCIES}}
    )


async def _pay_in_and_out(api: Api, players: list[Player], number: int) -> None:
    await report(api, "confirmed", number=number, to=number % PLAYERS)
    await take_steps(api, await withdraw(players[number % PLAYERS], "50"), "approve", "claim", "sent")
