"""Plays 10,000 mixed rounds over two and a half days, while real worker processes count them and are killed.

Time passes in stretches of six hours, which never straddle a UTC midnight. A round is reversed within its
stretch or after everything has closed, so a recomputation can tell which periods a reversal reached.
"""

import asyncio
import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from cutcard.base.clock import DAY_MS, HOUR_MS, SECOND_MS
from cutcard.base.errors import UnavailableError
from cutcard.base.money import CURRENCIES, SMALLEST_UNIT, load_amount
from cutcard.dealer.actions import Action, act
from cutcard.dealer.betting import Bet, place_bet
from cutcard.dealer.corrections import reverse_round, void_round
from cutcard.dealer.seating import take_seat
from cutcard.promotions.progress import counted_position
from cutcard_verify.protocol.encoding import format_amount, format_time
from tests.promotions.recomputation import LIMITS, Recomputation, read_export
from tests.promotions.support import eventually
from tests.support.processes import OPERATOR_KEY, environment

STRETCHES, PLAYERS, ROUNDS_EACH = 10, 20, 50
STRETCH_MS = 6 * HOUR_MS
LATE_CURRENCY = "DOGE"
_ROUND_MS = 21 * SECOND_MS


class Marathon:
    def __init__(self, house, api, clock, clock_path):
        self.house, self.api, self.clock = house, api, clock
        self.random = random.Random(4)
        self.start, self.end = clock.now, clock.now + STRETCHES * STRETCH_MS
        self.players, self.referrers, self.races, self.claims = [], {}, [], []
        self._clock_path, self._workers, self._decks, self._settled = clock_path, [], {}, []

    async def prepare(self):
        for number in range(PLAYERS):
            referrer = self.random.choice(self.players[:4]) if number % 4 else None
            funds = dict.fromkeys(CURRENCIES, "100000000")
            self.players.append(
                await self.api.new_player(funds, referrer=referrer and referrer.referral_code)
            )
            if referrer:
                self.referrers[self.players[-1].id] = referrer.id
        await self._set_rates(set(CURRENCIES) - {LATE_CURRENCY})
        for start, end in [(0, 2 * HOUR_MS + 7), (HOUR_MS, DAY_MS + HOUR_MS), (0, self.end - self.start)]:
            times = {"start": format_time(self.start + start), "end": format_time(self.start + end)}
            prizes = {"currency": "ETH", "prizes": ["3.000000000000000001", "2", "1"]}
            body = {"name": "Race", "reference": times["end"], **times, **prizes}
            self.races.append(await self.api.post("/v1/races", body))
        body = {"name": "Giveaway", "currency": "ETH", "prizes": ["0.300000000000000001", "0.2", "0.1"]}
        await self.api.post("/v1/giveaways", body | {"reference": "daily"})

    async def run(self):
        self._start_worker()
        for stretch in range(STRETCHES):
            playing = asyncio.gather(*(self._play(player.id) for player in self.players))
            await asyncio.gather(playing, self._meanwhile(stretch))
            await self._reverse_some(self._settled[-PLAYERS * ROUNDS_EACH :])
            await self._claim(f"stretch {stretch}")
            if stretch == 6:
                await self._kill_a_worker_that_is_catching_up()
            self.clock.advance(self.start + (stretch + 1) * STRETCH_MS - self.clock.now)
        self.clock.advance(HOUR_MS)
        await eventually(self._races_are_paid)
        await eventually(self._draws_are_paid)

    async def reverse_after_closing(self):
        """Call this once every period has closed."""
        for current in self.random.sample(self._settled, 20):
            await reverse_round(self.house, current["id"], "malfunction")

        async def is_counted():
            return not (await self.api.get("/v1/promotions/status"))["events_behind"]

        await eventually(is_counted)

    async def recomputation(self):
        rounds = [played for player in self.players for played in read_export(await player.export())]
        rates = await self.api.get("/v1/rates/history", limit=1000)
        terms = await self.api.get("/v1/referral/terms")
        return Recomputation(rounds, rates["rates"], terms["terms"], self.referrers)

    def kill_workers(self):
        while self._workers:
            worker = self._workers.pop()
            worker.kill()
            worker.communicate()

    def _start_worker(self):
        settings = self.house.settings
        url = settings.database_url and settings.database_url.get_secret_value()
        folders = {"data_dir": settings.data_dir, "keys_dir": settings.keys_dir}
        self._workers.append(
            subprocess.Popen(
                [sys.executable, "-m", "tests.promotions.marathon_worker", self._clock_path],
                cwd=Path(__file__).parents[2],
                env=environment(database_url=url, operator_key=OPERATOR_KEY, **folders),
                stdin=subprocess.PIPE,
            )
        )

    async def _meanwhile(self, stretch):
        """What happens in the middle of a stretch, with rounds in flight."""
        while len(self._settled) < (stretch + 0.5) * PLAYERS * ROUNDS_EACH:
            await asyncio.sleep(0.02)
        await self._set_rates(set(CURRENCIES) - ({LATE_CURRENCY} if stretch < 3 else set()))
        basis, share = ("counted", "0.0125") if stretch % 2 else ("theoretical_win", f"0.3{stretch}7")
        await self.api.post("/v1/referral/terms", {"basis": basis, "share": share})
        if stretch == 4:
            await self._kill_once_it_has_counted()

    async def _kill_once_it_has_counted(self):
        before = await counted_position(self.house.store)

        async def has_counted():
            assert all(worker.poll() is None for worker in self._workers), "a worker ended by itself"
            return await counted_position(self.house.store) > before

        await eventually(has_counted, pause_s=0.002)
        self.kill_workers()

    async def _kill_a_worker_that_is_catching_up(self):
        self._start_worker()
        await self._kill_once_it_has_counted()
        self._start_worker()
        self._start_worker()

    async def _set_rates(self, currencies):
        rates = {currency: format_amount(self.random.randrange(1, 10**21)) for currency in sorted(currencies)}
        await self.api.post("/v1/rates", {"rates": rates})

    async def _play(self, player):
        for _ in range(ROUNDS_EACH):
            self.clock.advance(_ROUND_MS)
            while (current := await self._one_round(player))["state"] != "settled":
                pass
            self._settled.append(current)

    async def _one_round(self, player):
        table, currency = self.random.choice(list(LIMITS)), self.random.choice(CURRENCIES)
        commitment = (
            self._decks.get((player, table)) or (await self._send(take_seat, player, table))["commitment"]
        )
        bet = Bet(commitment["statement"]["deck_hash"], currency, self._bets(table, currency), "seed")
        current = await self._send(place_bet, player, table, bet)
        if current["actions"] and self.random.random() < 0.005:
            current = await self._send(void_round, current["id"], "malfunction")
        elif current["actions"]:
            current = await self._send(
                act, player, current["id"], Action(self.random.choice(current["actions"]))
            )
        self._decks[player, table] = current["proof"]["receipt"]
        return {"id": current["id"], "state": current["state"], "settled": current["proof"]["record"]["time"]}

    async def _send(self, step, *arguments):
        """There are more players than connections, so a starved machine sheds a step. It is sent again."""
        for _ in range(10):
            with suppress(UnavailableError):
                return await step(self.house, *arguments)
            await asyncio.sleep(1)
        return await step(self.house, *arguments)

    def _bets(self, table, currency):
        unit = SMALLEST_UNIT[currency]
        return {
            name: self.random.randrange(load_amount(limit["min"]), load_amount(limit["max"]) + 1, unit)
            for name, limit in LIMITS[table][currency].items()
            if name == "ante" or self.random.random() < 0.3
        }

    async def _reverse_some(self, rounds):
        ended = [race for race in self.races if race["end"] <= format_time(self.clock.now)]
        for current in self.random.sample(rounds, 20):
            if not any(race["start"] <= current["settled"] < race["end"] for race in ended):
                await reverse_round(self.house, current["id"], "malfunction")

    async def _claim(self, reference):
        for referrer in self.players[:4]:
            body = {"currency": self.random.choice(CURRENCIES), "reference": reference}
            reply = await referrer.send("POST", "/v1/referral/claims", body)
            if reply.status_code == 200:
                self.claims.append(reply.json())

    async def ended_draws(self):
        draws = (await self.api.get("/v1/draws"))["draws"]
        return [draw for draw in draws if draw["end"] <= format_time(self.clock.now)]

    async def _draws_are_paid(self):
        is_drawn = all(draw["state"] == "drawn" for draw in await self.ended_draws())
        return is_drawn and await self._races_are_paid()

    async def _races_are_paid(self):
        is_closed = not (await self.api.get("/v1/races", state="open"))["races"]
        return is_closed and all(prize["paid"] for prize in (await self.api.get("/v1/prizes"))["prizes"])
