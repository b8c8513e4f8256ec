"""One root a day, whatever happens to the node that builds it."""

import asyncio
import json
from contextlib import aclosing

import psutil
import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.base.errors import SetupError
from cutcard.base.tasks import running
from cutcard.liability_tree import inclusion, pruning, worker
from cutcard.liability_tree.builder import build_apart
from cutcard.liability_tree.pruning import prune_trees
from cutcard.liability_tree.publishing import LEASE_MS, publish_root
from cutcard_verify.protocol.encoding import digest, format_time
from tests.cashier.paying import report_wallets
from tests.evidence.reading import evidence_of, kinds, statement_of
from tests.liability_tree.steps import counted_for, inclusion_of, judged, publish, publish_with, totals
from tests.recovery.steps import rotate
from tests.support.api import Api, refusal
from tests.support.processes import run_command

ROOTS = "/v1/liabilities/roots"


async def stored_trees(house):
    select = "SELECT tree FROM liability_players UNION SELECT tree FROM liability_pages ORDER BY tree"
    return [row[0] for row in await house.store.rows(select)]


async def test_the_worker_publishes_from_a_process_of_its_own(house, api, player, monkeypatch):
    assert await inclusion_of(player) == {"root": None, "inclusion": None}
    monkeypatch.setattr(worker, "_PAUSE_S", 0.01)
    async with running(worker.run(house)), asyncio.timeout(90):
        while not (await api.get(ROOTS))["roots"]:
            await asyncio.sleep(0.05)
    assert await counted_for(player) == {"USDT": "1000"}


async def test_a_root_counts_stakes_and_holds_and_sets_no_debt_against_them(house, api, player):
    await player.bet({"ante": "10"}, client_seed="seed")
    debtor = await api.new_player({})
    deposit = await api.deposit(debtor, "50")
    adjustment = {"currency": "USDT", "amount": "20", "direction": "debit", "reason": "x", "reference": "a"}
    await api.post(f"/v1/players/{debtor.id}/adjustments", adjustment)
    await api.post(f"/v1/deposits/{deposit['id']}/reverse", {"reason": "Reorganised."})
    assert (await statement_of(debtor))["statement"]["balances"]["USDT"]["debt"] == "20"
    assert totals(await publish(house)) == {"USDT": "1000"}
    assert (await api.get("/v1/reports/liabilities"))["liabilities"]["USDT"]["total"] == "1000"
    assert (await counted_for(player), await counted_for(debtor)) == ({"USDT": "1000"}, {})


async def test_evidence_verifies_for_the_owed_the_emptied_and_the_late(house, api, player, clock, tmp_path):
    emptied, unfunded = await api.new_player({}), await api.new_player({})
    deposit = await api.deposit(emptied, "5")
    await api.post(f"/v1/deposits/{deposit['id']}/reverse", {"reason": "Reorganised."})
    await player.play({"ante": "1"})
    clock.advance(2 * HOUR_MS)
    await publish(house)
    clock.advance(2 * HOUR_MS)
    await player.play({"ante": "1"})
    await rotate(api, "signing")
    others = [emptied, unfunded, await api.new_player()]
    assert [(await inclusion_of(one))["inclusion"]["statement"]["number"] for one in others] == [2, 0, 0]
    lines = [line for one in [player, *others] for line in await evidence_of(one)]
    report = await judged(tmp_path, api, *lines)
    assert report["faults"] == set()
    assert [checked["compared"] for checked in report["inclusions"]] == [True] * 4


async def test_evidence_without_its_inclusion_fails(house, api, player, tmp_path):
    await publish(house)
    *lines, left_out, closing = await evidence_of(player)
    assert kinds([lines[-1], left_out]) == ["liabilities", "inclusion"]
    assert (await judged(tmp_path, api, *lines, closing))["faults"] == {("missing", "file")}
    assert "inclusion" not in kinds(await evidence_of(player, only="entries"))


async def test_roots_are_public_chained_and_one_a_day(house, api, clock):
    roots = []
    for days in (1, 3, 1):
        roots.insert(0, await publish(house))
        assert await publish(house) is None
        clock.advance(days * DAY_MS)
    clock.advance(-3 * DAY_MS)
    assert await publish(house) is None
    third, second, first = (root["statement"] for root in roots)
    assert [(root["number"], root["day"], root["previous"]) for root in (first, second, third)] == [
        (1, "2026-03-04", None),
        (2, "2026-03-05", digest(first)),
        (3, "2026-03-08", digest(second)),
    ]
    assert first["currencies"] == {}
    stranger = api.with_key(None)
    page = await stranger.get(ROOTS, limit=2)
    rest = await stranger.get(ROOTS, cursor=page["next"])
    assert page["roots"] + rest["roots"] == [{"root": root, "wallets": None} for root in roots]
    assert rest["next"] is None
    assert refusal(await stranger.send("GET", ROOTS, cursor="x")) == (422, "invalid-request")
    assert refusal(await stranger.send("GET", "/v1/liabilities/inclusion")) == (401, "unauthorized")


async def test_a_root_keeps_what_the_teller_had_last_reported(house, api, clock):
    held = {"confirmations": 1, "hot": "1", "unswept": "2", "cold": "4"}
    await report_wallets(api, currencies={"USDT": held, "ETH": held | {"hot": None}})
    time = format_time(clock())
    clock.advance(1500)
    await publish(house)
    await report_wallets(api)
    assert (await api.get(ROOTS))["roots"][0]["wallets"] == {
        "USDT": {"holdings": "7", "time": time},
        "ETH": {"holdings": None, "time": time},
    }


async def test_money_moves_during_a_build_and_the_root_shows_only_when_whole(house, api, player, tmp_path):
    async def meanwhile():
        await player.play({"ante": "1"})
        await api.deposit(player, "5000")
        await rotate(api, "signing")
        await prune_trees(house)
        assert await publish(house) is None
        assert await inclusion_of(player) == {"root": None, "inclusion": None}

    root = await publish_with(house, meanwhile)
    assert root["statement"]["key"] == (await statement_of(player))["statement"]["key"]
    assert totals(root) == await counted_for(player) == {"USDT": "1000"}
    assert (await judged(tmp_path, api, *await evidence_of(player)))["faults"] == set()


async def test_of_nodes_that_begin_at_once_one_builds(house, player):
    assert sum(root is not None for root in await asyncio.gather(*(publish(house) for _ in range(4)))) == 1
    assert await stored_trees(house) == [1]


@pytest.mark.parametrize("is_taken_over", [False, True])
async def test_a_build_that_stalls_past_its_lease_signs_nothing(house, api, player, clock, is_taken_over):
    async def stall():
        clock.advance(LEASE_MS)
        if is_taken_over:
            await publish_with(house, lambda: prune_trees(house))

    assert await publish_with(house, stall) is None
    assert (await publish(house) is None) == is_taken_over
    await prune_trees(house)
    assert (len((await api.get(ROOTS))["roots"]), await stored_trees(house)) == (1, [2])
    assert await counted_for(player) == {"USDT": "1000"}


async def test_a_build_whose_process_is_killed_is_made_again(house, player, clock):
    async def killed(*arguments):
        others = psutil.Process().children()
        async with aclosing(build_apart(*arguments)) as parts:
            first = asyncio.ensure_future(anext(parts))
            while not (started := set(psutil.Process().children()) - set(others)):
                await asyncio.sleep(0)
            started.pop().kill()
            yield await first

    with pytest.raises(SetupError, match="ended early"):
        await publish_root(house, killed)
    clock.advance(LEASE_MS)
    assert (await publish(house))["statement"]["number"] == 1


async def test_only_the_newest_tree_is_kept(house, api, player, clock, monkeypatch):
    monkeypatch.setattr(pruning, "_ROWS_AT_ONCE", 1)
    await api.new_player({"ETH": "1"})

    async def prune_during_build():
        await prune_trees(house)
        assert await stored_trees(house) == [2, 3]

    for _ in range(2):
        await publish(house)
        clock.advance(DAY_MS)
    await publish_with(house, prune_during_build)
    await prune_trees(house)
    assert await stored_trees(house) == [3]
    assert await counted_for(player) == {"USDT": "1000"}


async def test_a_tree_that_goes_during_a_request_leaves_nobody_out(house, player, clock, monkeypatch):
    await publish(house)
    clock.advance(DAY_MS)
    newest_root = inclusion.newest_root

    async def replaced_once_read(reader):
        root = await newest_root(reader)
        await publish(house)
        await prune_trees(house)
        return root

    monkeypatch.setattr(inclusion, "newest_root", replaced_once_read)
    assert await counted_for(player) == {"USDT": "1000"}


@pytest.mark.damages_the_store
async def test_a_balance_below_zero_is_never_signed(house, api, player):
    async with house.transaction() as transaction:
        transaction.write("UPDATE balances SET in_play = '-2000'")
    with pytest.raises(SetupError, match=f"The balance of {player.id} is damaged"):
        await publish_root(house)
    assert (await api.get(ROOTS))["roots"] == []


async def test_the_commands_publish_and_list_beside_a_node(node):
    async with Api(node.url) as api:
        player = await api.new_player()
        published = node.run("roots", "publish")
        assert published.returncode == 0 or "under way" in published.stderr, published.stderr
        while not (listed := await api.get(ROOTS))["roots"]:  # On a slow machine the node begins first.
            await asyncio.sleep(0.1)
        assert json.loads(node.run("roots", "list").stdout)["roots"][-1] == listed["roots"][-1]
        assert json.loads(node.run("roots", "publish").stdout) == (await inclusion_of(player))["root"]


def test_the_command_needs_a_store(tmp_path):
    result = run_command("cutcard", "roots", "publish", cwd=tmp_path)
    assert (result.returncode, result.stderr[:26]) == (1, "cutcard: There is no store")
