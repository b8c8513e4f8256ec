"""Random histories against a simple model of each player's money. Quick in CI, long under `make soak`."""

import asyncio
import itertools
import json
import shutil
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.base.money import load_amounts
from cutcard.base.settings import Settings
from cutcard.dealer.deadlines import end_overdue_rounds
from cutcard.house.opening import open_house
from cutcard.recovery.backup import back_up
from cutcard.recovery.restore import restore
from cutcard_verify.games.shipped import SHIPPED_RULES
from cutcard_verify.protocol.encoding import COIN, format_amount, format_amounts, hash_text, parse_amount
from tests.recovery.steps import unfreeze
from tests.recovery.test_reconciliation import REPLAY
from tests.support.api import ok, refusal
from tests.support.houses import Clock, audit_findings, serving
from tests.support.processes import OPERATOR_KEY
from tests.support.seeds import FIRST_SEED, IS_SOAK, seed_the_cards
from tests.support.signing import SigningPlayer
from tests.support.verifying import verify

HISTORIES, STEPS = (150, 120) if IS_SOAK else (5, 80)
ADDRESS = "0x" + "ab" * 20
WHY = {"reason": "A fault."}
# One never signs, one may take up keys, and one has them from the start.
UNSIGNED, CONVERT, SIGNED = range(3)
players = st.sampled_from([UNSIGNED, CONVERT, SIGNED, SIGNED])
ANYONE = "anyone"
picks = st.integers(0, 1000)
amounts = st.builds(lambda coins, wei: coins * COIN // 4 + wei, st.integers(1, 8), st.integers(0, 9))


def total(texts):
    return sum(map(parse_amount, texts.values()))


@dataclass
class ModelRound:
    player: int
    view: dict
    seed: str
    held: int
    deadline: int


class HouseMachine(RuleBasedStateMachine):
    """All in ETH, where a lost wei would show. What a round returns is left to the verifier, at the end."""

    def __init__(self, new_store, folder, keys_dir):
        super().__init__()
        self.new_store, self.settings = new_store, new_store(folder / "data", keys_dir)
        self.clock, self.names, self.backup = Clock(), itertools.count(), None
        self.loop = asyncio.Runner()
        self.run = self.loop.run
        self.start()
        funded = [self.run(self.api.new_player({"ETH": "5"})) for _ in range(3)]
        self.players = [SigningPlayer(player, self.house.id) for player in funded]
        self.run(self.players[SIGNED].register())
        self.signers = {SIGNED}
        self.available, self.held = [5 * COIN] * 3, [0] * 3
        self.unfinished, self.settled, self.withdrawals, self.deposits, self.sent = [], [], [], [], []
        self.decks_ended = 0
        self.requested, self.fees_kept, self.new_keys_until = [], 0, [0] * 3
        self.opened = self.clock.now
        self.set_terms(COIN // 10 + 1, COIN)

    def start(self):
        self.stack = AsyncExitStack()
        self.house = self.run(self.stack.enter_async_context(open_house(self.settings, self.clock)))
        self.api = self.run(self.stack.enter_async_context(serving(self.house)))

    def send(self, player, path, body=None, is_covered=True):
        """Gives the reply, or None where the model expects a refusal for want of funds."""
        callers = {None: self.api, ANYONE: self.api.with_key(None), **dict(enumerate(self.players))}
        reply = self.run(callers[player].send("POST", path, body))
        if not is_covered:
            assert refusal(reply) == (409, "insufficient-funds")
            return None
        self.sent.append((player, path, body))
        return ok(reply)

    def name(self):
        return f"name-{next(self.names)}"

    def unfinished_at(self, player, table):
        return next(
            (each for each in self.unfinished if (each.player, each.view["table"]) == (player, table)), None
        )

    def hold(self, player, amount):
        self.available[player] -= amount
        self.held[player] += amount

    def follow(self, current, view):
        current.view = view
        if view["state"] == "open":
            current.deadline = self.clock.now + 90 * DAY_MS
        if view["returns"] is not None:
            self.unfinished.remove(current)
            self.hold(current.player, -current.held)
            later_bets = sum(parse_amount(view["bets"].get(name, "0")) for name in ("play", "raise"))
            self.available[current.player] += total(view["returns"]) - later_bets
            self.settled += [current] * (view["state"] == "settled")
            self.decks_ended += 1

    @rule(player=players, table=st.sampled_from(list(SHIPPED_RULES)), ante=amounts, kind=st.integers(0, 5))
    def bet(self, player, table, ante, kind):
        if self.unfinished_at(player, table):
            return
        is_red_dog, seed = table == "red-dog", self.name()
        bets = {"ante": ante} | ({} if is_red_dog or kind % 2 else {"pair_plus": ante // 8})
        held = 0 if is_red_dog else ante
        body = [{"client_seed_hash": hash_text(seed)}, {"client_seed": seed}, {}][kind % 3]
        wait = HOUR_MS
        if player in self.signers:
            held, wait = (ante * kind // 5 if is_red_dog else ante), 90 * DAY_MS
            sealed = {"client_seed_hash": hash_text(seed)}
            signer, reserved = self.players[player], format_amount(held)
            body = self.run(signer.bet_body(format_amounts(bets), table, "ETH", reserved, **sealed)) | sealed
        body |= {"currency": "ETH", "bets": format_amounts(bets)}
        body["deck_hash"] = self.run(self.players[player].deck_hash(table))
        is_covered = sum(bets.values()) + held <= self.available[player]
        if view := self.send(player, f"/v1/tables/{table}/bets", body, is_covered):
            self.available[player] -= sum(bets.values())
            self.hold(player, held)
            self.unfinished.append(ModelRound(player, view, seed, held, self.clock.now + wait))
            self.follow(self.unfinished[-1], view)

    @precondition(lambda self: self.unfinished)
    @rule(pick=picks)
    def act(self, pick):
        self.act_in(self.unfinished[pick % len(self.unfinished)], pick)

    @rule(player=players, ante=amounts, kind=st.integers(0, 5), pick=picks)
    def bet_and_play_on_at_red_dog(self, player, ante, kind, pick):
        """Single steps seldom get as far as a Raise."""
        self.bet(player, "red-dog", ante, kind)
        for _ in ("deal", "decide"):
            if current := self.unfinished_at(player, "red-dog"):
                self.act_in(current, pick)

    def act_in(self, current, pick):
        action = current.view["actions"][pick // 7 % len(current.view["actions"])]
        body = {"action": action, "client_seed": current.seed if action == "deal" else None}
        is_covered = action != "raise" or total(current.view["bets"]) <= self.available[current.player]
        if current.view["bet"]:
            self.act_in_signed_round(current, body, pick)
        elif view := self.send(current.player, f"/v1/rounds/{current.view['id']}/actions", body, is_covered):
            self.follow(current, view)

    def act_in_signed_round(self, current, body, pick):
        """Whatever has become of the balance, only a Raise above the reservation is refused."""
        player, path = self.players[current.player], f"/v1/rounds/{current.view['id']}"
        if body["action"] == "raise":
            too_much = player.decision(current.view, "raise", format_amount(current.held + 1))
            reply = self.run(player.try_act(current.view, "raise", signed=too_much))
            assert refusal(reply) == (422, "bet-limit")
            if not current.held:
                return
        amount = format_amount(max(1, current.held // (1 + pick % 3))) if body["action"] == "raise" else None
        signed = None if body["action"] == "deal" else player.decision(current.view, body["action"], amount)
        if pick % 2:
            view = self.send(ANYONE, f"{path}/relay", {"client_seed": current.seed, "signed": signed})
        else:
            view = self.send(current.player, f"{path}/actions", body | {"signed": signed})
        self.follow(current, view)

    @precondition(lambda self: CONVERT not in self.signers)
    @rule()
    def take_up_keys(self):
        if all(current.player != CONVERT for current in self.unfinished):
            self.run(self.players[CONVERT].register())
            self.signers.add(CONVERT)
            if self.clock.now > self.opened + DAY_MS:
                self.new_keys_until[CONVERT] = self.clock.now + 3 * DAY_MS

    @rule(player=players, table=st.sampled_from(list(SHIPPED_RULES)))
    def shuffle(self, player, table):
        if not self.unfinished_at(player, table):
            body = {"deck_hash": self.run(self.players[player].deck_hash(table))}
            self.send(player, f"/v1/tables/{table}/shuffle", body)
            self.decks_ended += 1

    @precondition(lambda self: self.unfinished)
    @rule(pick=picks)
    def void(self, pick):
        current = self.unfinished[pick % len(self.unfinished)]
        path = f"/v1/rounds/{current.view['id']}/void"
        if current.view["bet"]:
            assert refusal(self.run(self.api.send("POST", path, WHY))) == (409, "conflict")
            return
        self.follow(current, self.send(None, path, WHY))
        assert current.view["returns"] == current.view["bets"]

    @precondition(lambda self: self.settled)
    @rule(pick=picks)
    def reverse(self, pick):
        current = self.settled.pop(pick % len(self.settled))
        self.send(None, f"/v1/rounds/{current.view['id']}/reverse", WHY)
        winnings = total(current.view["returns"]) - total(current.view["bets"])
        self.available[current.player] = max(0, self.available[current.player] - winnings)

    @rule(milliseconds=st.sampled_from([1, HOUR_MS - 1, HOUR_MS, 90 * DAY_MS - 1, 90 * DAY_MS]))
    def wait(self, milliseconds):
        self.clock.advance(milliseconds)
        self.run(end_overdue_rounds(self.house))
        for current in list(self.unfinished):
            view = self.run(self.players[current.player].get(f"/v1/rounds/{current.view['id']}"))
            if self.clock.now < current.deadline:
                assert view["state"] == current.view["state"]
            else:
                assert view["state"] == {"sealed": "voided", "open": "expired"}[current.view["state"]]
                self.follow(current, view)

    @rule(player=players, amount=amounts)
    def deposit(self, player, amount):
        body = {"currency": "ETH", "amount": format_amount(amount), "reference": self.name()}
        deposit = self.send(None, f"/v1/players/{self.players[player].id}/deposits", body)
        self.available[player] += amount
        self.deposits.append((player, deposit["id"], amount))

    @precondition(lambda self: self.deposits)
    @rule(pick=picks)
    def reverse_deposit(self, pick):
        player, deposit_id, amount = self.deposits.pop(pick % len(self.deposits))
        self.send(None, f"/v1/deposits/{deposit_id}/reverse", WHY)
        for withdrawal in list(self.withdrawals):
            if withdrawal["player"] == player and withdrawal["steps"] < 2:
                self.withdrawals.remove(withdrawal)
                self.requested.remove(withdrawal)
                self.hold(player, -withdrawal["amount"])
        self.available[player] = max(0, self.available[player] - amount)

    @rule(fee=st.sampled_from([0, 1, COIN // 5]), up_to=st.sampled_from([0, COIN, 2 * COIN]))
    def set_terms(self, fee, up_to):
        self.terms = {"fee": fee, "auto_approve_up_to": up_to, "auto_approve_daily": 2 * COIN}
        self.run(self.api.post("/v1/cashier/terms", {"currency": "ETH", **format_amounts(self.terms)}))

    def needs_no_person(self, player, amount):
        last_day = sum(
            each["amount"]
            for each in self.requested
            if each["player"] == player and each["automatic"] and self.clock.now < each["time"] + DAY_MS
        )
        return (
            amount <= self.terms["auto_approve_up_to"]
            and last_day + amount <= self.terms["auto_approve_daily"]
            and self.new_keys_until[player] <= self.clock.now
            and not self.run(self.players[player].get("/v1/balances"))["debts"]
        )

    @rule(player=players, amount=amounts)
    def withdraw(self, player, amount):
        fee, automatic = self.terms["fee"], self.needs_no_person(player, amount)
        body = self.players[player].withdrawal_body(
            format_amount(amount), ADDRESS, "ETH", self.name(), fee=format_amount(fee)
        )
        if player not in self.signers:
            del body["signed"]
        if view := self.send(player, "/v1/withdrawals", body, amount <= self.available[player]):
            self.hold(player, amount)
            assert view["state"] == ("approved" if automatic else "pending")
            assert view["payout"] == format_amount(amount - fee)
            facts = {"id": view["id"], "player": player, "amount": amount, "fee": fee, "time": self.clock.now}
            self.withdrawals.append(facts | {"automatic": automatic, "steps": int(automatic)})
            self.requested.append(self.withdrawals[-1])

    @precondition(lambda self: self.withdrawals)
    @rule(pick=picks)
    def move_withdrawal(self, pick):
        withdrawal, payer = self.withdrawals[pick % len(self.withdrawals)], {"payer": "desk"}
        player, steps, goes_on = withdrawal["player"], withdrawal["steps"], pick // 7 % 4
        onward = [("approve", None), ("claim", payer), ("sent", payer | {"transaction_id": self.name()})]
        step, body = (onward if goes_on else [("cancel", None), ("reject", WHY), ("failed", payer | WHY)])[
            steps
        ]
        self.send(player if step == "cancel" else None, f"/v1/withdrawals/{withdrawal['id']}/{step}", body)
        withdrawal["steps"] += 1
        if step not in ("approve", "claim"):
            self.withdrawals.remove(withdrawal)
            self.hold(player, -withdrawal["amount"])
            self.available[player] -= withdrawal["amount"] * (step == "sent")
            self.fees_kept += withdrawal["fee"] * (step == "sent")
        if step == "cancel":
            self.requested.remove(withdrawal)

    @precondition(lambda self: self.sent)
    @rule(pick=picks)
    def repeat_an_earlier_request(self, pick):
        self.send(*self.sent[pick % len(self.sent)])

    @rule(kind=st.sampled_from(["deck", "deck", "signing"]))
    def rotate(self, kind):
        prepared = self.run(self.api.post("/v1/house/keys", {"kind": kind}))
        self.run(self.api.post("/v1/house/keys/rotate", {"kind": kind, "key": prepared["key"]}))

    @rule()
    def restart(self):
        self.run(self.stack.aclose())
        self.start()
        for player in self.players:
            player.http = self.api.http

    @precondition(lambda self: self.backup is None)
    @rule()
    def back_up(self):
        self.backup = self.settings.data_dir.parent / self.name()
        self.run(back_up(self.settings, self.backup))

    @precondition(lambda self: self.backup)
    @rule()
    def lose_the_store(self):
        """Money is as the model has it, but rounds and decks since the backup are gone."""
        self.run(self.check_the_whole_history())
        feed = self.run(self.api.events())
        self.run(self.stack.aclose())
        self.settings = self.new_store(self.settings.data_dir.parent / self.name(), self.settings.keys_dir)
        self.run(restore(self.settings, self.backup, (), self.clock))
        self.restart()
        assert self.run(self.api.post(REPLAY, {"events": feed}))["failed"] == []
        if waiting := [withdrawal["id"] for withdrawal in self.withdrawals]:
            self.run(self.api.post("/v1/reconciliation/unpaid", {"withdrawals": waiting}))
        self.run(unfreeze(self.api))
        for current in self.unfinished:
            self.hold(current.player, -current.held)
            self.available[current.player] += total(current.view["bets"])
        self.unfinished, self.settled, self.backup = [], [], None
        self.sent = [
            request for request in self.sent if not request[1].startswith(("/v1/tables", "/v1/rounds"))
        ]
        self.decks_ended = len(self.run(self.export())[1])

    @invariant()
    def balances_are_the_models(self):
        for player, available, held in zip(self.players, self.available, self.held, strict=True):
            assert min(available, held) >= 0
            assert self.run(player.balance("ETH")) == format_amounts({"available": available, "held": held})

    def teardown(self):
        try:
            self.run(self.check_the_whole_history())
        finally:
            self.run(self.stack.aclose())
            self.loop.close()

    async def export(self):
        export = "".join([await player.export() for player in self.players])
        return export, [line for line in map(json.loads, export.splitlines()) if "record" in line]

    async def check_the_whole_history(self):
        assert await audit_findings(self.house) == []
        accounts = Counter()
        for row in await self.house.store.rows("SELECT legs FROM ledger"):
            accounts.update(load_amounts(row["legs"]))
        assert accounts.total() == 0
        assert accounts["fees"] == self.fees_kept
        assert accounts["in_play"] == sum(total(current.view["bets"]) for current in self.unfinished)

        export, proofs = await self.export()
        assert len({proof["record"]["salt"] for proof in proofs}) == len(proofs) == self.decks_ended
        if proofs:
            report = verify(self.settings.data_dir.parent, await self.api.first_public_key(), export)
            assert (report["ok"], report["proofs"]) == (True, self.decks_ended)
            expected = {"uncut", "unsealed", "voided", "expired", "restored", "dated-ahead"}
            assert {warning["code"] for warning in report["warnings"]} <= expected


def test_money_is_conserved_every_deck_ends_once_and_every_export_verifies(
    request, monkeypatch, tmp_path, keys_dir, database_url
):
    folders = (tmp_path / str(number) for number in itertools.count())

    def new_store(data_dir, keys_dir):
        url = database_url and request.getfixturevalue("postgres").new_database()
        return Settings(data_dir=data_dir, keys_dir=keys_dir, database_url=url, operator_key=OPERATOR_KEY)

    def new_machine():
        # The cards are seeded too, so that a history that fails can be played again.
        seed_the_cards(monkeypatch, FIRST_SEED)
        folder = next(folders)
        return HouseMachine(new_store, folder, shutil.copytree(keys_dir, folder / "keys"))

    run_state_machine_as_test(
        seed(FIRST_SEED)(new_machine),
        settings=settings(
            max_examples=HISTORIES,
            stateful_step_count=STEPS,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
