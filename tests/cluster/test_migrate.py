import pytest

from cutcard.base.errors import SetupError
from cutcard.house.opening import open_house
from cutcard.store import migrate
from cutcard.store.connect import open_store
from tests.support.api import refusal
from tests.support.houses import audit_findings, serving
from tests.support.processes import run_command

NEWEST = len(migrate.MIGRATIONS)
# What the first schema holds of a player with one deposit.
FIRST_SCHEMA_ROWS = [
    "INSERT INTO players (id, referral_code, time) VALUES ('ply_old', 'OLD', 1)",
    "INSERT INTO deposits (id, player, currency, amount, reference, state, time) "
    "VALUES ('dep_old', 'ply_old', 'USDT', '7', 'old', 'credited', 1)",
    "INSERT INTO ledger (player, currency, cause, subject, legs, available, held, withdraw_only, time) "
    "VALUES "
    """('ply_old', 'USDT', 'deposit', 'dep_old', '{"available":"7","cashier":"-7"}', '7', '0', '0', 1)""",
    "INSERT INTO balances VALUES ('ply_old', 'USDT', '7', '0', '0')",
]


def run_migrate(settings, database_url):
    return run_command("cutcard", "migrate", "--data-dir", settings.data_dir, database_url=database_url)


async def test_a_store_of_the_first_schema_is_refused_until_migrated_and_keeps_its_money(
    settings, database_url, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(migrate, "MIGRATIONS", migrate.MIGRATIONS[:1])
        async with open_store(settings, create=True) as store:
            await migrate.migrate(store)
            async with store.transaction() as transaction:
                for statement in FIRST_SCHEMA_ROWS:
                    await transaction.rows(statement)
    with pytest.raises(SetupError, match="cutcard migrate"):
        async with open_house(settings):
            pass

    assert f"from schema version 1 to {NEWEST}" in run_migrate(settings, database_url).stdout
    assert "already" in run_migrate(settings, database_url).stdout
    async with open_house(settings) as house, serving(house) as api:
        body = {"currency": "USDT", "amount": "7", "reference": "old"}
        assert (await api.post("/v1/players/ply_old/deposits", body))["id"] == "dep_old"
        await api.post("/v1/players/ply_old/deposits", body | {"reference": "new"})
        assert await house.store.value("SELECT available FROM balances") == "14"
        assert await audit_findings(house) == []


async def test_a_migration_that_fails_changes_nothing(house, monkeypatch):
    scripts = ["CREATE TABLE half_done (a INTEGER);\n", "CREATE TABLE house (a INTEGER);\n"]
    monkeypatch.setattr(migrate, "MIGRATIONS", migrate.MIGRATIONS + scripts)
    with pytest.raises(Exception, match=r"already exists|unavailable"):
        await migrate.migrate(house.store)
    assert await migrate.schema_version(house.store, house.store) == NEWEST
    assert not await house.store.has_table(house.store, "half_done")


async def test_a_newer_store_is_refused_and_a_running_node_stops_being_ready(
    api, house, settings, database_url
):
    async with house.transaction() as transaction:
        transaction.write("INSERT INTO migrations (version) VALUES (?)", NEWEST + 1)
    assert refusal(await api.send("GET", "/readyz")) == (503, "unavailable")
    with pytest.raises(SetupError, match="Upgrade Cutcard"):
        async with open_house(settings):
            pass
    result = run_migrate(settings, database_url)
    assert result.returncode == 1
    assert "Upgrade Cutcard" in result.stderr
