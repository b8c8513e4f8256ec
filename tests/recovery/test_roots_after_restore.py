"""A restore never makes an honest house's roots convict it."""

import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.liability_tree.pruning import prune_trees
from cutcard.recovery.epochs import start_epoch
from cutcard_verify.protocol.encoding import digest
from tests.evidence.reading import evidence_of
from tests.liability_tree.steps import counted_for, inclusion_of, judged, publish, publish_with
from tests.recovery.steps import unfreeze


@pytest.mark.parametrize("other_kind", [False, pytest.param(True, marks=pytest.mark.external)])
async def test_a_lost_root_is_replaced_once_the_house_is_unfrozen(
    house, api, player, clock, backup, restored, tmp_path, other_kind
):
    first = await publish(house)
    file = await backup()
    await api.deposit(player, "5")
    clock.advance(DAY_MS)
    lost = (await publish(house))["statement"]
    kept = await evidence_of(player)
    clock.advance(2 * HOUR_MS)

    api = await restored(file, player, other_kind=other_kind)
    assert await publish(api.house) is None
    reply = await inclusion_of(player)
    assert reply["root"] == first
    assert reply["inclusion"]["statement"]["epoch"] > first["statement"]["epoch"]
    kept += await evidence_of(player)

    await unfreeze(api)
    second = (await publish(api.house))["statement"]
    assert (second["number"], second["day"], second["previous"]) == (
        2,
        lost["day"],
        digest(first["statement"]),
    )
    assert await counted_for(player) == {"USDT": "1000"}
    report = await judged(tmp_path, api, *kept, *await evidence_of(player))
    assert report["faults"] == set()
    assert "restored" in {warning["code"] for warning in report["warnings"]}


async def test_half_a_tree_in_a_backup_is_deleted(house, player, backup, restored, tmp_path):
    await publish_with(house, backup)
    api = await restored(tmp_path / "backup.sqlite3", player)
    await unfreeze(api)
    assert await inclusion_of(player) == {"root": None, "inclusion": None}
    await publish(api.house)
    await prune_trees(api.house)
    assert await api.house.store.value("SELECT COUNT(*) FROM liability_players") == 1
    assert await counted_for(player) == {"USDT": "1000"}


async def test_a_build_from_before_a_restore_in_place_signs_nothing(house, api, player):
    async def restore():
        await start_epoch(house, ())
        await unfreeze(api)

    assert await publish_with(house, restore) is None
    assert (await publish(house))["statement"]["number"] == 1
