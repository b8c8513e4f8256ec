"""An honest house's evidence verifies with no error, whatever the house has been through."""

import json
import random
from dataclasses import replace

import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.cashier.withdrawals.withdrawal import find_withdrawal
from cutcard.evidence.export import Evidence
from cutcard.evidence.statements import payout_statement
from cutcard_verify.money.entries import NOTHING, read_balances
from cutcard_verify.protocol.encoding import format_amount, format_time
from tests.cashier.steps import ADDRESS, set_terms, take_steps, withdraw
from tests.evidence.reading import entries_in, evidence_of, statement_of
from tests.liability_tree.steps import publish
from tests.promises.test_releases import cutcard, serving_as_of_then
from tests.recovery.history import History
from tests.recovery.steps import rotate, sweep, unfreeze
from tests.recovery.test_any_history import reconcile, replay
from tests.support.api import Player
from tests.support.seeds import FIRST_SEED, IS_SOAK, seed_the_cards
from tests.support.signed_rounds import WINNING_HAND, stacked_deal
from tests.support.signing import signing_player
from tests.support.verifying import verify

SEEDS = range(FIRST_SEED, FIRST_SEED + (200 if IS_SOAK else 3))


@pytest.fixture
def judge(tmp_path):
    """Gives the verifier's report of lines that must have no error."""

    def report_of(key, lines):
        report = verify(tmp_path, key, "".join(json.dumps(line) + "\n" for line in lines))
        assert (report["errors"], report["unreadable"]) == ([], [])
        return report

    return report_of


def warnings_in(report):
    return {warning["code"] for warning in report["warnings"]}


def debits_in(report):
    return sorted((debit["cause"], debit["amount"]) for debit in report["unsigned_debits"])


def bank_statement(report, currency="USDT"):
    """Its figures that are not zero."""
    (statement,) = report["bank_statements"]
    return {name: figure for name, figure in statement["currencies"][currency].items() if figure != "0"}


async def test_a_player_who_signs_everything_gets_a_bank_statement_and_no_debit(api, stack, judge):
    player = await signing_player(api)
    await set_terms(api, fee="2")
    await player.decide(await stacked_deal(player, stack, WINNING_HAND, {"ante": "10"}), "play")
    await player.decide(await stacked_deal(player, stack, WINNING_HAND, {"ante": "3"}), "fold")
    for steps in (["approve", "claim", "sent"], ["reject"], ["approve"]):
        withdrawal = await player.post("/v1/withdrawals", player.withdrawal_body("50", ADDRESS, fee="2"))
        await take_steps(api, withdrawal, *steps)
    await player.signed_bet({"ante": "5"})

    report = judge(await api.first_public_key(), await evidence_of(player))
    assert warnings_in(report) == {"seed-reused"}  # Stacked decks share one seed.
    assert bank_statement(report) == {
        "deposited": "1000",
        "won": "10",
        "lost": "3",
        "withdrawn": "48",
        "fees": "2",
        "owed": "957",
    }


async def test_what_the_player_did_not_sign_for_is_a_warning(api, player, stack, judge):
    await stack(player, WINNING_HAND)
    won = await player.act(await player.bet({"ante": "10"}), "play")
    await api.post(f"/v1/rounds/{won['id']}/reverse", {"reason": "A fault."})
    await take_steps(api, await withdraw(player, "100"), "approve", "claim", "sent")
    report = judge(await api.first_public_key(), await evidence_of(player))
    assert debits_in(report) == [("reversal", "10"), ("withdrawal-sent", "100")]


async def test_play_and_a_rotation_during_the_download_leave_the_file_whole(api, house, clock, judge):
    player = await signing_player(api)
    waiting = await player.post("/v1/withdrawals", player.withdrawal_body("50", ADDRESS))
    sealed = await player.signed_bet({"ante": "5"}, "three-card-classic")
    pages = (await Evidence.begin(house, player.id, 0, None)).whole()
    received = await anext(pages)
    clock.advance(2 * HOUR_MS)
    await rotate(api, "signing")
    await player.decide(await player.deal(sealed), "fold")
    await player.play({"ante": "1"})
    await take_steps(api, waiting, "approve", "claim", "sent")
    async for page in pages:
        received += page

    lines, key = list(map(json.loads, received.splitlines())), await api.first_public_key()
    assert len(entries_in(lines)) == 3
    assert bank_statement(judge(key, lines)) == {"deposited": "1000", "owed": "1000"}
    assert judge(key, lines + await evidence_of(player, lines[-1]))["warnings"] == []


async def test_a_player_who_came_after_a_leak_needs_only_the_new_key(api, house, clock, judge):
    await rotate(api, "signing")
    await publish(house)
    await rotate(api, "signing", leaked=True)
    clock.advance(HOUR_MS)
    player = await signing_player(api)
    await player.play({"ante": "1"})
    newest = (await api.get("/v1/keys"))["keys"][-1]["pem"]
    await rotate(api, "signing")
    assert judge(newest, await evidence_of(player))["proofs"] == 1
    assert judge(newest, map(json.loads, (await player.export()).splitlines()))["proofs"] == 1


async def test_a_continuation_from_an_entry_after_a_leak_needs_only_the_new_key(api, house, clock, judge):
    player = await signing_player(api)
    await rotate(api, "signing")
    await player.play({"ante": "1"})
    await publish(house)
    clock.advance(1)
    await rotate(api, "signing", leaked=True)
    await sweep(house)
    clock.advance(1)
    await api.deposit(player, "1")
    fresh = await statement_of(player)
    clock.advance(1)
    await player.play({"ante": "1"})
    newest = (await api.get("/v1/keys"))["keys"][-1]["pem"]
    assert judge(newest, [fresh, *await evidence_of(player, fresh)])["proofs"] == 1


async def test_a_round_that_outlasts_a_leak_brings_the_rotations_to_its_key(api, player, stack, clock, judge):
    first = await api.first_public_key()
    await rotate(api, "signing")
    await stack(player, WINNING_HAND)
    unfinished = await player.bet({"ante": "1"})
    await rotate(api, "signing", leaked=True)
    clock.advance(1)
    await api.deposit(player, "1")
    fresh = await statement_of(player)
    await player.act(unfinished, "play")
    newest = (await api.get("/v1/keys"))["keys"][-1]["pem"]
    assert judge(first + newest, [fresh, *await evidence_of(player, fresh)])["proofs"] == 1


@pytest.mark.parametrize(("stored", "stated"), [("AB", "ab"), ("cd", "cd")])
async def test_a_payout_spells_the_same_address_as_the_player_signed_it(api, house, stored, stated):
    """A replay can put a lost request on a withdrawal that was asked for again in another letter case."""
    player = await signing_player(api)
    asked = await player.post("/v1/withdrawals", player.withdrawal_body("50", "0x" + "ab" * 20))
    withdrawal = replace(await find_withdrawal(house.store, asked["id"]), address="0x" + stored * 20)
    at = (await statement_of(player))["statement"]
    assert payout_statement(withdrawal, at, at["key"], house.clock())["address"] == "0x" + stated * 20


async def test_a_root_from_a_clock_that_ran_ahead_is_not_signed_for(api, house, player, clock, judge):
    key = await api.first_public_key()
    clock.advance(2 * DAY_MS)
    await publish(house)
    clock.advance(-2 * DAY_MS)
    kept = await evidence_of(player)
    await api.deposit(player, "1")
    clock.advance(2 * DAY_MS)
    assert judge(key, kept + await evidence_of(player))["inclusions"] == []
    clock.advance(DAY_MS)
    await publish(house)
    assert judge(key, kept + await evidence_of(player))["inclusions"][0]["counted"] == {"USDT": "1001"}


@pytest.mark.parametrize(("is_replayed", "debits"), [(False, [("restore", "40")]), (True, [])])
async def test_a_restore_is_a_debit_only_where_it_loses_money(
    api, player, clock, backup, restored, judge, is_replayed, debits
):
    file = await backup()
    await api.deposit(player, "40")
    kept, feed = await statement_of(player), await api.events()
    clock.advance(HOUR_MS)
    after = await restored(file, player)
    epoch = format_time(clock.now)
    assert (await statement_of(player))["statement"]["restores"] == [{"epoch": epoch, "reconciled": None}]
    if is_replayed:
        await replay(after, feed)
    clock.advance(1)
    await unfreeze(after)

    lines = await evidence_of(player, kept)
    assert lines[-1]["statement"]["restores"] == [{"epoch": epoch, "reconciled": format_time(clock.now)}]
    report = judge(await api.first_public_key(), [kept, *lines])
    assert (debits_in(report), "restored" in warnings_in(report)) == (debits, True)


async def test_a_replay_dates_every_entry_when_it_posts_it(api, player, clock, backup, restored):
    """Even where the feed lacks a step's first event, which takes another path."""
    file = await backup()
    await take_steps(api, await withdraw(player, "5"), "approve")
    await api.post(f"/v1/deposits/{(await api.deposit(player, '7'))['id']}/reverse", {"reason": "A fork."})
    feed = await api.events("withdrawal.approved", "deposit.reversed")
    clock.advance(2 * HOUR_MS)
    await replay(await restored(file, player), feed)
    replayed = entries_in(await evidence_of(player))[1:]
    assert [entry["time"] for entry in replayed] == [format_time(clock.now)] * 3


class Records:
    """What the players of a history keep: statements, and evidence that goes on from the last of them."""

    def __init__(self, history):
        self.history, self.lines, self.last = history, [], {}

    async def keep(self, player, with_evidence=True):
        earlier = self.last.get(player.id)
        if with_evidence:
            self.lines += await evidence_of(player, earlier)
            self.last[player.id] = self.lines[-1]
        else:
            self.lines.append(await statement_of(player))

    async def play(self, steps):
        history, chance = self.history, self.history.chance
        for _ in range(steps):
            await history.take_step()
            if chance.random() < 0.2:
                await publish(history.house)
            if chance.random() < 0.3:
                await self.keep(chance.choice(history.players), with_evidence=chance.random() < 0.5)


@pytest.mark.parametrize("seed", SEEDS)
async def test_any_history_verifies_through_a_rotation_a_restore_and_a_replay(
    house, api, clock, backup, restored, monkeypatch, judge, seed
):
    seed_the_cards(monkeypatch, seed)
    chance, key = random.Random(seed), await api.first_public_key()
    history = History(house, api, clock, chance)
    records = Records(history)
    await history.begin()
    await set_terms(api, fee="1")
    await records.play(20)
    file, first_lost, backed_up = await backup(), len(await api.events()), list(history.players)
    await rotate(api, "signing")
    await records.play(20)
    # The keys folder, and not a replay, brings a rotation back.
    feed = [event for event in await api.events() if not event["type"].startswith("key.")]

    clock.advance(chance.choice([1, 2 * HOUR_MS]))
    after = await restored(file, *backed_up)
    await records.keep(backed_up[0])
    clock.advance(chance.choice([1, 2 * HOUR_MS]))
    replayed = chance.choice([len(feed), len(feed), first_lost])
    await reconcile(after, feed[:replayed], first_lost, chance)
    later = records.history = History(after.house, after, clock, chance)
    later.players, later.names = backed_up, history.names
    later.sign_up = later.deposit  # A newcomer's deposit address may be a replayed player's.
    await records.play(15)

    times = [row["time"] for row in await after.house.store.rows("SELECT time FROM ledger ORDER BY seq")]
    assert times == sorted(times)
    whole = []
    for player in later.players:
        await records.keep(player)
        whole += await evidence_of(player)
    report = judge(key, records.lines)
    assert "restored" in warnings_in(report)
    assert report["inclusions"]
    judge(key, records.lines + whole)
    for bank in judge(key, whole)["bank_statements"]:
        signed = read_balances(records.last[bank["player"]]["statement"]).get("USDT", NOTHING)
        assert bank["currencies"]["USDT"]["owed"] == format_amount(signed.owed)


@pytest.mark.parametrize("source", ["store", "backup"])
async def test_a_release_s_entries_are_chained_and_verify(release, facts, database_url, judge, source):
    if source == "backup":
        cutcard(release, "restore", "backup.sqlite3", "--data-dir", "restored", database_url=database_url)
    else:
        cutcard(release, "migrate")
        if database_url:
            cutcard(release, "move", database_url=database_url)
    folder = release / ("restored" if source == "backup" else "data")
    async with serving_as_of_then(release, facts, data_dir=folder, database_url=database_url) as api:
        player, key = Player(api.http, facts["player"]), (release / "keys/house.pem").read_text()
        lines = await evidence_of(player)
        deposit = next(entry for entry in entries_in(lines) if entry["cause"] == "deposit")
        assert deposit["reference"] in {event["data"].get("reference") for event in facts["events"]} - {None}
        assert judge(key, lines)["entries"] == lines[-1]["statement"]["number"] > 10
        if source == "store":
            await player.act((await player.seat())["round"], "play")
            assert judge(key, lines + await evidence_of(player, lines[-1]))["proofs"] == 9
