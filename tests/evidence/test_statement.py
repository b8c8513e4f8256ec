"""GET /v1/statement, and the chain of entries that it signs for."""

import pytest

from cutcard.store import entry_hashes
from cutcard.store.migrate import in_dialect
from cutcard_verify.checks.keyring import Keyring
from cutcard_verify.money.entries import NOTHING, rewind
from cutcard_verify.protocol.encoding import digest, format_time
from cutcard_verify.protocol.signatures import load_public_key
from cutcard_verify.protocol.statements import BALANCES
from tests.cashier.paying import ask, spend, stock
from tests.cashier.steps import withdraw
from tests.evidence.reading import credit_many_times, entries_in, evidence_of, statement_of
from tests.support.api import Api, refusal
from tests.support.houses import audit_findings

ZEROS = NOTHING.spelt()


async def test_a_new_player_stands_at_the_start(api, house, clock):
    player = await api.new_player({})
    signed = await statement_of(player)
    assert signed["statement"] == {
        "type": BALANCES,
        "key": (await api.get("/v1/keys"))["keys"][0]["fingerprint"],
        "time": format_time(clock.now),
        "house": house.id,
        "epoch": (await api.get("/v1/house"))["epoch"],
        "player": player.id,
        "number": 0,
        "head": None,
        "balances": {},
        "addresses": {},
        "decks": {},
        "restores": [],
        "covers": None,
    }


async def test_it_gives_stakes_holds_and_debts_and_the_entries_lead_to_it(api, player):
    await api.deposit(player, "0.000000000000000001", "ETH", 'quote " and é \u2028 😀')
    spent = await api.deposit(player, "2", "BTC")
    debit = {"currency": "BTC", "amount": "2", "direction": "debit", "reason": "Why\\not.", "reference": "a"}
    await api.post(f"/v1/players/{player.id}/adjustments", debit)
    await api.post(f"/v1/deposits/{spent['id']}/reverse", {"reason": "A fork."})
    await player.shuffle("red-dog")
    await player.bet({"ante": "10"})
    await withdraw(player, "100")

    statement = (await statement_of(player))["statement"]
    assert statement["balances"] == {
        "BTC": ZEROS | {"debt": "2"},
        "ETH": ZEROS | {"available": "0.000000000000000001"},
        "USDT": ZEROS | {"available": "880", "held": "110", "in_play": "10"},
    }
    assert statement["decks"] == {"red-dog": 2, "three-card": 1}
    entries = entries_in(await evidence_of(player))
    assert (statement["number"], statement["head"]) == (7, digest(entries[-1]))
    assert rewind(statement, entries) == (0, None, dict.fromkeys(("BTC", "ETH", "USDT"), NOTHING))
    assert [(entry["cause"], entry["reason"], entry["reference"]) for entry in entries[1:5]] == [
        ("deposit", None, 'quote " and é \u2028 😀'),
        ("deposit", None, spent["reference"]),
        ("adjustment", "Why\\not.", None),
        ("deposit-reversal", "A fork.", spent["reference"]),
    ]


async def test_it_names_the_deposit_address_that_the_player_is_given(api, player):
    await stock(api, 0, 1, player=player.id)
    await stock(api, 2)
    given = (await ask(player))["address"]
    assert (await statement_of(player))["statement"]["addresses"] == {"ethereum": given}


@pytest.mark.parametrize("database_url", [None])
async def test_the_store_does_the_same_work_for_a_long_ledger_as_for_a_short_one(house, player):
    async def instructions():
        counted = []
        house.store._writer.set_progress_handler(lambda: counted.append(1), 1)
        await statement_of(player)
        house.store._writer.set_progress_handler(None, 1)
        return len(counted)

    await statement_of(player)
    short = await instructions()
    await credit_many_times(house, player, 100)
    assert await instructions() == short > 0


async def test_it_is_signed_and_stores_nothing(api, player):
    events = await api.events()
    signed = await statement_of(player)
    Keyring([load_public_key(await api.first_public_key())]).check_statement(signed, BALANCES)
    assert await api.events() == events


@pytest.mark.parametrize("path", ["/v1/statement", "/v1/evidence"])
async def test_it_needs_a_players_key_that_may_read(api, player, path):
    reader = await player.post("/v1/me/keys", {"name": "accountant", "scopes": ["read"]})
    assert (await api.with_key(reader["api_key"]).send("GET", path)).status_code == 200
    assert refusal(await api.send("GET", path)) == (403, "forbidden")
    assert refusal(await api.with_key(None).send("GET", path)) == (401, "unauthorized")


@pytest.mark.damages_the_store
@pytest.mark.parametrize("path", ["/v1/statement", "/v1/evidence"])
async def test_a_store_that_has_gone_back_signs_nothing(house, player, path):
    async with house.transaction(exclusive=True) as transaction:
        transaction.write("UPDATE house SET retired = 'It has gone back in time.'")
    assert refusal(await player.send("GET", path)) == (503, "unavailable")


async def test_each_player_has_their_own_rate_limit(new_node):
    async with Api(new_node(statement_rate_limit="2/hour").start().url) as api:
        eager, other = await api.new_player(), await api.new_player()
        await statement_of(eager)
        await evidence_of(eager)
        for path in ("/v1/statement", "/v1/evidence"):
            reply = await eager.send("GET", path)
            assert refusal(reply) == (429, "rate-limited")
            assert int(reply.headers["retry-after"]) > 0
        await eager.bet({"ante": "1"})
        await statement_of(other)


async def test_the_migration_gives_the_hashes_and_sums_that_posting_does(api, house, monkeypatch):
    players = [await api.new_player({"ETH": "1"}) for _ in range(3)]
    for player in players:
        deposit = await api.deposit(player, "100")
        await player.bet({"ante": "10"})
        await spend(api, player, "30")
        await api.post(f"/v1/deposits/{deposit['id']}/reverse", {"reason": "A fork."})
    posted = [(await statement_of(player))["statement"] for player in players]
    assert posted[0]["balances"]["USDT"] == ZEROS | {"held": "10", "in_play": "10", "debt": "50"}

    monkeypatch.setattr(entry_hashes, "_ENTRIES_AT_ONCE", 2)
    async with house.transaction(exclusive=True) as transaction:
        await transaction.run_script(in_dialect("ALLOW CHANGES ledger;\n", house.store.dialect))
        transaction.write("UPDATE ledger SET hash = NULL")
        transaction.write("UPDATE balances SET in_play = '0', debt = '0'")
        await entry_hashes.hash_stored_entries(transaction)
    assert [(await statement_of(player))["statement"] for player in players] == posted


@pytest.mark.damages_the_store
@pytest.mark.parametrize(
    "change", ["reason = 'x'", "reference = 'x'", "time = time + 1", "hash = NULL"], ids=lambda sql: sql[:4]
)
async def test_the_audit_names_an_entry_that_was_rewritten(house, player, change):
    await player.bet({"ante": "1"})
    async with house.transaction(exclusive=True) as transaction:
        await transaction.run_script(in_dialect("ALLOW CHANGES ledger;\n", house.store.dialect))
        transaction.write(f"UPDATE ledger SET {change} WHERE number = 1")
    assert f"Ledger entry 1 of {player.id} does not match its hash." in await audit_findings(house)
