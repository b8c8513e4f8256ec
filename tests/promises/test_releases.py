"""Stored data keeps opening: each release's store, keys, backup, journal and export."""

import json
from contextlib import asynccontextmanager

import pytest

from cutcard.base.settings import Settings
from cutcard.client import Client
from cutcard.house.opening import open_house
from cutcard_verify.protocol.encoding import parse_time
from tests.promises.make_release import migration_hashes
from tests.promises.opening import ARCHIVES, cutcard, still_says, unpack
from tests.promotions.support import count
from tests.promotions.test_valuations import added_up, reported
from tests.support.api import Player
from tests.support.houses import audit_findings, serving
from tests.support.processes import OPERATOR_KEY
from tests.support.verifying import verify


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name)
def release(request, tmp_path):
    return unpack(request.param, tmp_path / "release")


@pytest.fixture
def facts(release):
    return json.loads((release / "facts.json").read_text())


@asynccontextmanager
async def serving_as_of_then(release, facts, **settings):
    """A minute after the release was saved, so that its unfinished rounds are still in time."""
    places = {"data_dir": release / "data", "keys_dir": release / "keys", "operator_key": OPERATOR_KEY}
    now = parse_time(facts["events"][-1]["time"]) + 60_000
    async with (
        open_house(Settings(**places | settings, demo=True), lambda: now) as house,
        serving(house) as api,
    ):
        api.house = house
        yield api
        assert await audit_findings(house) == []


def test_there_is_a_release_to_open():
    assert ARCHIVES


def test_its_migrations_have_not_changed(facts):
    assert migration_hashes()[: len(facts["migrations"])] == facts["migrations"]


async def test_its_store_opens_whole_and_its_rounds_go_on(release, facts, database_url):
    cutcard(release, "migrate")
    if database_url:
        cutcard(release, "move", database_url=database_url)
    async with serving_as_of_then(release, facts, database_url=database_url) as api:
        player = Player(api.http, facts["player"])
        for path, reply in facts["replies"].items():
            assert still_says(await player.get(path), reply), path
        assert still_says((await api.events())[: len(facts["events"])], facts["events"])
        assert await player.export() == (release / "export.jsonl").read_text()

        await player.act((await player.seat())["round"], "play")
        sealed = (await player.seat("three-card-classic"))["round"]
        await player.act(await player.act(sealed, "deal", client_seed="left sealed"), "fold")
        assert verify(release, (release / "keys/house.pem").read_text(), await player.export())["ok"]


async def test_its_rounds_get_events_that_add_up_to_the_report(release, facts):
    cutcard(release, "migrate")
    async with serving_as_of_then(release, facts) as api:
        await count(api.house)
        assert added_up(await api.events()) == await reported(api) != {}


async def test_its_backup_restores(release, facts, database_url):
    cutcard(release, "restore", "backup.sqlite3", "--data-dir", "restored", database_url=database_url)
    async with serving_as_of_then(
        release, facts, data_dir=release / "restored", database_url=database_url
    ) as api:
        player = Player(api.http, facts["player"])
        assert await player.export() == (release / "export.jsonl").read_text()
        assert await player.balance("ETH") == facts["replies"]["/v1/balances"]["balances"]["ETH"]


def test_its_export_verifies(release):
    report = verify(release, (release / "keys/house.pem").read_text(), (release / "export.jsonl").read_text())
    assert (report["ok"], report["proofs"]) == (True, 8)
    assert {warning["code"] for warning in report["warnings"]} == {"unsealed", "voided"}


def test_its_journal_opens_and_play_goes_on(release, facts, new_node):
    cutcard(release, "migrate")
    node = new_node("--demo", folder=release).start()
    (release / f"journal/127.0.0.1-{facts['port']}").rename(release / f"journal/127.0.0.1-{node.port}")
    with Client(node.url, journal=release / "journal") as bot:
        table = bot.sit("red-dog")
        if table.bet("USDT", ante="1").actions:
            table.decide("call")
    report = verify(release, bot.key_path.read_text(), bot.journal_path.read_text())
    assert (report["ok"], report["proofs"]) == (True, 2)
