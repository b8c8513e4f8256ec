"""A real house keeps false books or a false tree. The client stops, and its evidence fails offline."""

from functools import partial

import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.client import AsyncClient, CheatingError, statements
from cutcard.evidence import export
from cutcard.house.signer import sign
from cutcard.ledger.wallet import Wallet
from cutcard.liability_tree import building, inclusion, routes
from cutcard_verify.money.tree import Node, leaf, parent, path_step
from cutcard_verify.protocol.encoding import COIN, digest, format_amount
from tests.client.playing import judged, read_evidence
from tests.liability_tree.steps import publish
from tests.recovery.steps import rotate

RIGHT = "count 1000 USDT for you. That is what your ledger says."


@pytest.fixture
def database_url():
    """The client is the same whatever the house's store."""


@pytest.fixture
def visit(api, player, tmp_path):
    return partial(AsyncClient, api.url, player.key, journal=tmp_path / "journal", retries=0)


@pytest.fixture
async def neighbour(api, player, clock):
    """Is owed as much as the player. Both have been for hours."""
    other = await api.new_player()
    clock.advance(2 * HOUR_MS)
    return other


async def play(client):
    table = await client.sit()
    await table.bet("USDT", ante="10")
    return await table.decide("play")


async def caught(client, act):
    """The stop's code, and what the verifier makes of its evidence."""
    with pytest.raises(CheatingError) as stop:
        await act
    assert read_evidence(stop.value.evidence)[0]["summary"].startswith("The house broke its word")
    assert "would not sign" not in str(stop.value)
    return stop.value.code, judged(client, stop.value.evidence)[0]


def leave_out(monkeypatch, player):
    honest = building.read_creditors
    monkeypatch.setattr(
        building,
        "read_creditors",
        lambda snapshot: (each async for each in honest(snapshot) if each[0] != player.id),
    )


async def test_an_honest_tree_is_checked_unasked_and_kept_once(visit, house, neighbour, clock):
    async with visit() as client:
        await client.sit()
        assert client.inclusion == "The house has shown no proof of its liabilities."
        await publish(house)
        await play(client)
    async with visit() as client:
        await play(client)
        assert client.inclusion == f"The house's liabilities of 2026-03-04 {RIGHT}"
        clock.advance(DAY_MS)
        await publish(house)
        owed = (await client.signed_balances())["USDT"]
        assert f"2026-03-05 count {owed} USDT for you. That is" in client.inclusion
        clock.advance(3 * DAY_MS)
        await client.signed_balances()
        assert client.inclusion.endswith("the house has shown none since.")
    assert client.journal_path.read_text().count("cutcard.inclusion.v1") == 2
    assert judged(client) == (set(), 2)


async def test_a_long_session_meets_each_new_root_between_rounds(visit, house, monkeypatch):
    monkeypatch.setattr(statements, "_PERIOD_S", 0)
    async with visit() as client:
        table = await client.sit()
        await publish(house)
        await table.bet("USDT", ante="10")
        assert "no proof" in client.inclusion
        await table.decide("play")
        assert client.inclusion.endswith(RIGHT)


async def test_a_player_who_came_after_the_root_accuses_nobody(api, house, clock, tmp_path):
    await publish(house)
    clock.advance(2 * HOUR_MS)
    late = await api.new_player()
    async with AsyncClient(api.url, late.key, journal=tmp_path / "late") as client:
        await client.sit()
        assert client.inclusion.endswith("count nothing for you. That is what your ledger says.")


async def leak(api, folder):
    """Gives the file of the new key."""
    await rotate(api, "signing", leaked=True)
    (folder / "new.pem").write_text((await api.get("/v1/keys"))["keys"][-1]["pem"])
    return folder / "new.pem"


async def test_a_root_of_a_leaked_key_stops_nobody_who_pins_the_new_one(visit, api, house, tmp_path):
    await publish(house)
    async with visit(house_key=await leak(api, tmp_path)) as client:
        assert (await play(client)).verified
        assert client.inclusion.endswith("a key that you have not pinned signs them.")
    assert judged(client) == (set(), 1)


async def test_a_leaked_key_signs_no_inclusion(visit, api, house, player, monkeypatch, tmp_path):
    """Its root still counts, but the thief could sign any leaves under it."""
    async with visit() as client:
        await client.signed_balances()
    await publish(house)
    honest = await inclusion.signed_inclusion(house, player.id)
    forged = honest | {"inclusion": await sign(house.keys, honest["inclusion"]["statement"] | {"leaves": []})}
    pem = await leak(api, tmp_path)

    async def thiefs(*_):
        return forged

    monkeypatch.setattr(routes, "signed_inclusion", thiefs)
    async with visit(house_key=pem) as client:
        await client.signed_balances()
        assert client.inclusion.endswith("a key that you have not pinned signs them.")
        monkeypatch.setattr(routes, "signed_inclusion", inclusion.signed_inclusion)
        await client.signed_balances()
        assert client.inclusion.endswith(RIGHT)


async def test_too_many_entries_since_leave_the_amount_unchecked(visit, house, player, monkeypatch):
    monkeypatch.setattr(statements, "MOST_ENTRIES", 1)
    await publish(house)
    await player.play({"ante": "10"})
    async with visit() as client:
        await client.sit()
        assert client.inclusion.endswith("The amount was not checked against your ledger.")


@pytest.mark.damages_the_store
class TestCheats:
    async def test_it_leaves_a_player_out(self, visit, house, player, neighbour, monkeypatch):
        leave_out(monkeypatch, player)
        await publish(house)
        async with visit() as client:
            assert await caught(client, client.sit()) == ("inclusion-stale", {"inclusion-stale"})

    @pytest.mark.parametrize("has_played_since", [False, True])
    async def test_it_shrinks_a_leaf(self, visit, house, player, monkeypatch, has_played_since):
        monkeypatch.setattr(building, "split", lambda owed, _: (COIN, owed - 2 * COIN))
        await publish(house)
        if has_played_since:
            await player.play({"ante": "10"})
        async with visit() as client:
            code, found = await caught(client, client.sit())
            assert (code, found - {"uncut", "unsealed"}) == ("inclusion-amount", {"inclusion-amount"})
            await client.acknowledge()
        async with visit() as client:
            assert (await play(client)).verified
            assert client.inclusion.endswith("failed their check.")

    async def test_it_gives_two_players_one_leaf(self, visit, house, player, neighbour, monkeypatch):
        leave_out(monkeypatch, player)
        await publish(house)
        anybody = "SELECT * FROM liability_players WHERE tree = ? AND player <> ?"
        monkeypatch.setattr(inclusion, "_PLAYER", anybody)
        async with visit() as client:
            assert await caught(client, client.sit()) == ("inclusion-path", {"inclusion-path"})

    async def test_it_hides_a_negative(self, visit, house, player, monkeypatch):
        await publish(house)
        honest = await inclusion.signed_inclusion(house, player.id)
        root, own = honest["root"]["statement"], honest["inclusion"]["statement"]
        salt, hidden = "0" * 64, Node("1" * 64, -900 * COIN)
        whole = leaf(house.id, root["day"], "USDT", player.id, own["number"], own["head"], 1000 * COIN, salt)
        top = parent(whole, hidden)
        root = root | {"currencies": {"USDT": {"hash": top.hash, "total": format_amount(top.sum)}}}
        path = [path_step(hidden, is_left=False)]
        leaves = [{"currency": "USDT", "amount": "1000", "salt": salt, "path": path}]
        own = own | {"root": digest(root), "leaves": leaves}

        async def forged(*_):
            return {"root": await sign(house.keys, root), "inclusion": await sign(house.keys, own)}

        for module in routes, export:
            monkeypatch.setattr(module, "signed_inclusion", forged)
        async with visit() as client:
            assert await caught(client, client.sit()) == ("negative", {"negative"})

    async def test_it_shows_two_roots_for_one_day(self, visit, house):
        await publish(house)
        async with visit() as client:
            await client.sit()
        async with house.transaction("cheat") as transaction:
            transaction.write("DROP TRIGGER liability_roots_no_delete")
            transaction.write("DELETE FROM liability_roots")
        await publish(house)
        async with visit() as client:
            assert await caught(client, client.sit()) == ("root-fork", {"root-fork"})
        assert judged(client)[0] == {"root-fork"}

    @pytest.fixture
    def skimming(self, monkeypatch):
        honest = Wallet.capture

        def capture(wallet, origin, reservation, shares):
            account = next(iter(shares), "house")
            honest(wallet, origin, reservation, shares | {account: shares.get(account, 0) + COIN})

        monkeypatch.setattr(Wallet, "capture", capture)

    async def test_it_signs_an_honest_proof_and_credits_less(self, visit, skimming):
        async with visit() as client:
            assert await caught(client, play(client)) == ("balance", {"booking"})

    async def test_it_credits_less_before_the_last_good_statement(self, visit, player, skimming):
        async with visit() as client:
            hand = await (await client.sit()).bet("USDT", ante="10")
            await player.act({"id": hand.id}, "play")
            await client.signed_balances()
            assert await caught(client, client.sit()) == ("balance", {"booking"})

    async def test_it_takes_money_with_no_entry_between_visits(self, visit, house):
        async with visit() as client:
            await client.sit()
        async with house.transaction("cheat") as transaction:
            transaction.write("UPDATE balances SET available = '1'")
        async with visit() as client:
            assert await caught(client, client.sit()) == ("ledger-sum", {"ledger-sum"})
            await client.acknowledge()
            assert await client.signed_balances() == {"USDT": 1}

    async def test_it_denies_a_deposit_and_books_on(self, api, visit, house, player):
        async with visit() as client:
            await client.sit()
            await api.deposit(player, "500")
            await client.balances()
        async with house.transaction("cheat") as transaction:
            transaction.write("DROP TRIGGER ledger_no_delete")
            transaction.write("DELETE FROM ledger WHERE number = 2")
            transaction.write("UPDATE balances SET available = '1000'")
        for _ in range(2):
            await api.deposit(player, "1")
        async with visit() as client:
            assert await caught(client, client.sit()) == ("ledger-fork", {"ledger-fork"})
