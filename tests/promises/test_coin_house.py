"""Stored data keeps opening: what each release's test-net house, its players and its teller left."""

import asyncio
import json
import time
from contextlib import ExitStack, asynccontextmanager
from decimal import Decimal

import pytest

from cutcard.base.clock import DAY_MS
from cutcard.client import Client
from cutcard.house.opening import open_house
from cutcard.promotions.races.series import open_coming_races
from cutcard.recovery.restore import restore
from cutcard_teller.addresses import AddressStock
from cutcard_teller.chain import Progress, Stage
from cutcard_teller.feed import read_feed
from cutcard_teller.outcomes import report_outcomes
from cutcard_teller.player_keys import waiting_keys
from cutcard_verify.money.entries import owed_in, read_balances
from cutcard_verify.protocol.encoding import digest, format_amounts, parse_time
from tests.accounts.enrolling import Device
from tests.cashier.test_second_key import try_credit, waits
from tests.liability_tree.steps import counted_for, publish
from tests.promises.coin_house import (
    FEE,
    FOLDER,
    REPLAYED_READS,
    house_settings,
    open_tellers,
    open_transfers_of,
)
from tests.promises.opening import ARCHIVES, cutcard, still_says, unpack
from tests.promotions.support import count, settle_races
from tests.promotions.test_valuations import added_up, reported
from tests.recovery.steps import unfreeze
from tests.recovery.test_payments_after_restore import payments_of
from tests.support.api import ok, refusal
from tests.support.houses import audit_findings, serving
from tests.support.processes import OPERATOR_KEY
from tests.support.verifying import verify

WITH_COINS = [archive for archive in ARCHIVES if archive.name != "1.0.0.tar.xz"]


@pytest.fixture(params=WITH_COINS, ids=lambda path: path.name)
def release(request, tmp_path):
    return unpack(request.param, tmp_path / "release") / FOLDER


@pytest.fixture
def facts(release):
    return json.loads((release / "facts.json").read_text())


@pytest.fixture
def clock(clock, facts, monkeypatch):
    """A minute after the release was saved, for the house, the client and the teller alike."""
    clock.now = parse_time(facts["time"]) + 60_000
    monkeypatch.setattr(time, "time_ns", lambda: clock.now * 10**6)
    return clock


@asynccontextmanager
async def serving_audited(settings):
    async with open_house(settings) as house, serving(house) as api:
        api.house = house
        yield api
        assert await audit_findings(house) == []


@pytest.fixture
async def api(release, clock):
    cutcard(release, "migrate")
    async with serving_audited(house_settings(release)) as operator:
        yield operator


async def sign_in(api, facts, who="player"):
    return await Device(api, facts["house"], facts[who]["phrase"]).sign_in()


def feed_of(release):
    return [json.loads(line) for line in (release / "feed.jsonl").read_text().splitlines()]


def verified(release, text):
    report = verify(release, (release / "keys/house.pem").read_text(), text)
    assert report["ok"], report
    return report


async def test_its_store_opens_whole_and_its_signed_round_goes_on(release, facts, clock, database_url):
    cutcard(release, "migrate")
    if database_url:
        cutcard(release, "move", database_url=database_url)
    async with serving_audited(house_settings(release, database_url=database_url)) as api:
        for path, reply in facts["replies"].items():
            assert still_says(await api.get(path), reply), path
        feed = feed_of(release)
        assert still_says((await api.events())[: len(feed)], feed)

        player = await sign_in(api, facts)
        settled = await player.decide(await player.get(f"/v1/rounds/{facts['open_round']}"), "fold")
        assert settled["state"] == "settled"
        evidence = await player.send("GET", "/v1/evidence")
        assert verified(release, evidence.text)["proofs"] == 3


async def test_its_invitation_and_its_second_key_act_go_on(api, facts):
    invited = facts["newcomer"]
    newcomer = await Device(api, facts["house"]).sign_up(invitation=invited["invitation"])
    assert newcomer.id == invited["id"]
    waits(await try_credit(api.with_key(invited["first_key"]), newcomer, "adjustment"))
    ok(await try_credit(api, newcomer, "adjustment"))
    assert (await newcomer.balance())["available"] == "100.000001"


async def test_its_change_of_keys_ends_on_time(api, facts, clock):
    change = facts["key_change"]
    clock.now = parse_time(change["effective"]) - 1
    assert refusal(await Device(api, facts["house"], change["phrase"]).try_sign_in()) == (409, "conflict")
    clock.advance(1)
    assert (await sign_in(api, facts, "key_change")).id == change["player"]


async def test_its_race_repeats_and_its_referrer_earns_the_same_rate(api, facts, clock):
    async def accrued():
        await count(api.house)
        (commission,) = (await api.get("/v1/referral/commissions"))["commissions"]
        return Decimal(commission["accrued"])

    player, before = await sign_in(api, facts), await accrued()
    await player.decide(await player.get(f"/v1/rounds/{facts['open_round']}"), "fold")
    assert await accrued() - before == Decimal("0.02") * Decimal("0.015")
    clock.advance(DAY_MS)
    await open_coming_races(api.house)
    await settle_races(api.house)
    third, second, first = (await api.get("/v1/races"))["races"]
    assert third["series"] == second["series"] == first["series"] is not None
    board = await api.with_key(None).get(f"/v1/public/leaderboards/{first['id']}")
    assert [leader["prize"] for leader in board["leaders"]] == ["0.5"]


async def test_its_root_counts_the_player_and_the_next_follows_it(api, facts, clock):
    player = await sign_in(api, facts)
    root = (await player.get("/v1/liabilities/inclusion"))["root"]
    assert await counted_for(player) == facts["owed"]
    clock.advance(DAY_MS)
    assert (await publish(api.house))["statement"]["previous"] == digest(root["statement"])


def test_its_evidence_verifies(release):
    report = verified(release, (release / "evidence.jsonl").read_text())
    assert (report["proofs"], report["warnings"]) == (2, [])


async def test_its_relay_file_ends_the_round(api, release, facts):
    options = ("--url", api.url, "--house-key", "keys/house.pem")
    said = await asyncio.to_thread(cutcard, release, "relay", "relay.jsonl", *options)
    assert "The round is settled, with play." in said
    assert (await api.get(f"/v1/rounds/{facts['open_round']}"))["state"] == "settled"


@pytest.mark.parametrize("secret", ["phrase", "play_secret"])
async def test_its_journal_opens_and_sends_the_decision_that_it_kept(api, release, facts, secret):
    journal = release / "journal"
    (journal / f"127.0.0.1-{facts['port']}").rename(journal / f"127.0.0.1-{api.http.base_url.port}")

    def go_on():
        with Client(api.url, journal=journal, **{secret: facts["player"][secret]}) as bot:
            assert {currency: str(owed) for currency, owed in bot.signed_balances().items()} == facts["owed"]
            assert bot.inclusion.endswith("That is what your ledger says.")
            table = bot.sit("three-card")
            assert (table.round.id, table.round.verified) == (facts["open_round"], True)
            table.bet("ETH", ante="0.01")
            table.decide("fold")
        return bot.journal_path.read_text()

    assert verified(release, await asyncio.to_thread(go_on))["proofs"] == 4


async def test_its_feed_replays_onto_its_backup(release, facts, clock, database_url):
    settings = house_settings(release, data_dir=release / "restored", database_url=database_url)
    await restore(settings, release / "backup.sqlite3", (), clock)
    async with serving_audited(settings) as api:
        replay = ("reconcile", "replay", "feed.jsonl")
        said = await asyncio.to_thread(cutcard, release, *replay, url=api.url, operator_key=OPERATOR_KEY)
        assert json.loads(said)["unhandled"] == {}
        await count(api.house)
        for path in REPLAYED_READS:
            assert still_says(await api.get(path), facts["replies"][path]), path
        assert await reported(api) == added_up(feed_of(release)) != {}
        assert await payments_of(api) == {
            each["id"]: (each["player"], each["status"], each["state"] == "credited")
            for each in facts["replies"]["/v1/cashier/payments"]["payments"]
        }
        withdrawals = facts["replies"]["/v1/cashier/withdrawals"]["withdrawals"]
        for withdrawal in withdrawals:
            del withdrawal["updated"]  # It becomes the time of the replay.
        assert still_says((await api.get("/v1/cashier/withdrawals"))["withdrawals"], withdrawals)

        player = await sign_in(api, facts)
        signed = (await player.get("/v1/statement"))["statement"]["statement"]
        assert format_amounts(owed_in(read_balances(signed))) == facts["owed"]
        assert signed["addresses"].keys() == {"ethereum", "litecoin"}
        unpaid = [each["id"] for each in withdrawals if each["state"] == "claimed"]
        await api.post("/v1/reconciliation/unpaid", {"withdrawals": unpaid})
        await unfreeze(api)
        assert (await player.play({"ante": "0.01"}, currency="ETH"))["state"] == "settled"


async def test_its_teller_opens_without_a_node_and_reports_the_end_of_its_transfers(api, release, facts):
    file = release / "teller.toml"
    file.write_text(file.read_text().replace(f"http://127.0.0.1:{facts['port']}", api.url))

    def end_transfers():
        with ExitStack() as stack:
            for network, teller in open_tellers(release, stack).items():
                state, house = teller.state, teller.house
                assert open_transfers_of(teller) == facts["transfers"][network]
                assert [alert.code for alert in waiting_keys(state)] == ["key-changing"]
                assert len(state.payments(0)) == 2
                house.greet()
                read_feed(
                    state, house, AddressStock(state, house, teller.chain, teller.settings.spare_addresses)
                )
                for transfer in state.open_transfers():
                    state.end_transfer(transfer.id, Progress(Stage.PAID, transfer.first_transaction_id))
                assert list(report_outcomes(state, house)) == []

    await asyncio.to_thread(end_transfers)
    withdrawals = (await api.get("/v1/cashier/withdrawals"))["withdrawals"]
    assert [(each["state"], each["fee"]) for each in withdrawals] == [("sent", FEE)] * 4
