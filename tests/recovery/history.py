"""Plays a random history of everything that moves money. A step that the house refuses is part of it."""

import itertools

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.dealer.deadlines import end_overdue_rounds
from cutcard.promotions.closing import CLOCK_SKEW_MS
from tests.cashier.paying import report, stock
from tests.cashier.steps import set_terms
from tests.promotions.support import race_request, settle_races
from tests.protection.steps import try_limit
from tests.recovery.test_reconciliation import ADDRESS

WHY = {"reason": "A fault."}
PAYER = {"payer": "desk"}


class History:
    def __init__(self, house, api, clock, chance):
        self.house, self.api, self.clock, self.chance = house, api, clock, chance
        self.names = (f"name-{number}" for number in itertools.count())
        self.players, self.unfinished, self.settled, self.deposits, self.withdrawals = [], [], [], [], []

    async def begin(self):
        await self.api.post("/v1/rates", {"rates": {"USDT": "1"}})
        await self.set_terms()
        await set_terms(self.api, fee="1", auto_approve_up_to="20", auto_approve_daily="100")
        self.clock.advance(1)
        for _ in range(2):
            await self.sign_up()
        await self.start_race()

    async def take_step(self):
        weights = {
            self.bet: 8,
            self.act: 8,
            self.reverse_round: 3,
            self.deposit: 3,
            self.reverse_deposit: 3,
            self.report_payment: 6,
            self.withdraw: 4,
            self.move_withdrawal: 5,
            self.adjust: 2,
            self.claim_commission: 2,
            self.limit_deposits: 0.5,
            self.void: 0.5,
            self.sign_up: 0.5,
            self.set_rate: 0.5,
            self.set_terms: 0.5,
            self.set_currency_terms: 1.5,
            self.start_race: 1,
            self.wait: 1,
        }
        self.clock.advance(self.chance.choice([0, 1, 2000]))
        await self.chance.choices(list(weights), weights.values())[0]()

    async def end(self):
        """A restore voids what is unfinished, so the history must too before the two are compared."""
        while self.unfinished:
            await self.void()
        self.clock.advance(1)
        await settle_races(self.house)

    async def attempt(self, caller, path, body=None):
        reply = await caller.send("POST", path, body)
        assert reply.status_code < 500, reply.text
        return reply.json() if reply.status_code == 200 else None

    def take(self, many):
        return many.pop(self.chance.randrange(len(many)))

    def money(self, amounts=(5, 20, 50, 100, 150)):
        amount = str(self.chance.choice(amounts))
        return {"currency": "USDT", "amount": amount, "reference": next(self.names)}

    def follow(self, player, view):
        if view and view["state"] == "settled":
            self.settled.append(view)
        elif view:
            self.unfinished.append((player, view))

    async def sign_up(self):
        referrer = {"referrer": self.chance.choice(self.players).id} if self.players else {}
        self.players.append(await self.api.new_player({}, **referrer))
        await stock(self.api, len(self.players) - 1, player=self.players[-1].id)
        await self.deposit(self.players[-1], [200])

    async def bet(self):
        player, table = self.chance.choice(self.players), self.chance.choice(["three-card", "red-dog"])
        if all((owner, view["table"]) != (player, table) for owner, view in self.unfinished):
            reply = await player.try_bet({"ante": self.chance.choice(["10", "25", "50"])}, table)
            self.follow(player, reply.json() if reply.status_code == 200 else None)

    async def act(self):
        if self.unfinished:
            player, view = self.take(self.unfinished)
            reply = await player.try_act(view, self.chance.choice(view["actions"]))
            self.follow(player, reply.json() if reply.status_code == 200 else view)

    async def void(self):
        if self.unfinished:
            await self.api.post(f"/v1/rounds/{self.take(self.unfinished)[1]['id']}/void", WHY)

    async def reverse_round(self):
        if self.settled:
            await self.api.post(f"/v1/rounds/{self.take(self.settled)['id']}/reverse", WHY)

    async def deposit(self, player=None, amounts=(20, 100, 300)):
        player = player or self.chance.choice(self.players)
        self.deposits.append(await self.api.post(f"/v1/players/{player.id}/deposits", self.money(amounts)))

    async def reverse_deposit(self):
        if self.deposits:
            await self.api.post(f"/v1/deposits/{self.take(self.deposits)['id']}/reverse", WHY)

    async def report_payment(self):
        """Each player has two, of 20 and 150, so that the same ones come and go."""
        owner, which = self.chance.randrange(len(self.players)), self.chance.randrange(2)
        status = self.chance.choice(["seen", "confirmed", "confirmed", "gone"])
        await report(self.api, status, ["20", "150"][which], number=2 * owner + which, to=owner)

    async def limit_deposits(self):
        await try_limit(self.chance.choice(self.players), "deposit", "50")

    async def adjust(self):
        kind = self.chance.choice(["credit", "debit", "repayment"])
        body = self.money() | WHY | {"direction": "credit" if kind == "credit" else "debit"}
        path = f"/v1/players/{self.chance.choice(self.players).id}/adjustments"
        await self.attempt(self.api, path, body | {"repays_debt": kind == "repayment"})

    async def withdraw(self):
        player = self.chance.choice(self.players)
        if view := await self.attempt(player, "/v1/withdrawals", self.money() | {"address": ADDRESS}):
            self.withdrawals.append((player, view))

    async def move_withdrawal(self):
        if not self.withdrawals:
            return
        player, view = self.take(self.withdrawals)
        onward = {
            "pending": [("approve", None), ("cancel", None)],
            "approved": [("claim", PAYER), ("reject", WHY)],
            "claimed": [("sent", PAYER | {"transaction_id": next(self.names)}), ("failed", PAYER | WHY)],
        }
        while view and view["state"] in onward:
            step, body = self.chance.choices(onward[view["state"]], [6, 1])[0]
            caller = player if step == "cancel" else self.api
            view = await self.attempt(caller, f"/v1/withdrawals/{view['id']}/{step}", body)
            if view and self.chance.random() < 0.25:
                self.withdrawals.append((player, view))
                return

    async def claim_commission(self):
        await settle_races(self.house)
        body = {"currency": "USDT", "reference": next(self.names)}
        await self.attempt(self.players[0], "/v1/referral/claims", body)

    async def set_rate(self):
        await self.api.post("/v1/rates", {"rates": {"USDT": self.chance.choice(["0.99", "1", "1.01"])}})

    async def set_terms(self):
        share = self.chance.choice(["0.01", "0.02"])
        await self.api.post("/v1/referral/terms", {"basis": "counted", "share": share})

    async def set_currency_terms(self):
        choices = [
            {"fee": self.chance.choice(["0", "0.5", "2"])},
            {"least_deposit": self.chance.choice(["0", "100"])},
            {"auto_approve_up_to": self.chance.choice(["0", "50"]), "auto_approve_daily": "100"},
        ]
        await set_terms(self.api, **self.chance.choice(choices))

    async def start_race(self):
        await self.api.post("/v1/races", race_request(self.clock, currency="USDT", prizes=["50", "20"]))

    async def wait(self):
        self.clock.advance(self.chance.choice([HOUR_MS + CLOCK_SKEW_MS] * 3 + [91 * DAY_MS]))
        await end_overdue_rounds(self.house)
        await settle_races(self.house)
        for player, view in list(self.unfinished):
            if (await player.get(f"/v1/rounds/{view['id']}"))["state"] != view["state"]:
                self.unfinished.remove((player, view))
