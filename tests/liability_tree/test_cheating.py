"""Houses that bend the real builder to owe less. The players' own evidence convicts each."""

import pytest

from cutcard.base.clock import DAY_MS, HOUR_MS
from cutcard.liability_tree import building
from cutcard.store.migrate import in_dialect
from tests.evidence.reading import evidence_of
from tests.liability_tree.steps import inclusion_of, judged, publish, totals
from tests.support.houses import audit_findings

pytestmark = pytest.mark.damages_the_store


@pytest.fixture
async def other(api, player, clock):
    """Has 1000 USDT, as `player` does, since well before the root."""
    created = await api.new_player()
    clock.advance(2 * HOUR_MS)
    return created


@pytest.fixture
def faults_of(api, tmp_path):
    async def faults(player, *kept):
        return (await judged(tmp_path, api, *kept, *await evidence_of(player)))["faults"]

    return faults


@pytest.fixture
def miscount(monkeypatch):
    """`miscount(player, owed)` makes the builder count that for them. With None it skips them."""
    honest = building.read_creditors

    def bend(victim, owed):
        async def read_creditors(snapshot):
            async for creditor in honest(snapshot):
                if creditor[0] != victim.id:
                    yield creditor
                elif owed is not None:
                    yield (*creditor[:-1], owed)

        monkeypatch.setattr(building, "read_creditors", read_creditors)

    return bend


async def change(house, sql, *arguments):
    async with house.transaction(exclusive=True) as transaction:
        await transaction.run_script(in_dialect("ALLOW CHANGES liability_roots;", house.store.dialect))
        transaction.write(sql, *arguments)


async def is_audited(house, words):
    return any(words in finding for finding in await audit_findings(house))


@pytest.mark.parametrize(
    ("owed", "total", "code"),
    [
        pytest.param(None, "1000", "inclusion-stale", id="left out"),
        pytest.param({}, "1000", "inclusion-amount", id="given no leaves"),
        pytest.param({"USDT": "999.999999"}, "1999.999999", "inclusion-amount", id="shrunk"),
    ],
)
async def test_a_player_who_is_counted_short(house, player, other, miscount, faults_of, owed, total, code):
    miscount(player, owed)
    assert totals(await publish(house)) == {"USDT": total}
    assert await faults_of(player) == {(code, "house")}
    assert await faults_of(other) == set()
    assert await is_audited(house, player.id)


async def test_two_players_with_one_leaf(house, player, other, miscount, faults_of):
    miscount(player, {})
    assert totals(await publish(house)) == {"USDT": "1000"}
    share = (
        "UPDATE liability_players SET (seed, leaves) = "
        "(SELECT seed, leaves FROM liability_players WHERE player = ?) WHERE player = ?"
    )
    await change(house, share, other.id, player.id)
    assert await faults_of(player) == {("inclusion-path", "house")}
    assert await is_audited(house, "one place for each leaf")


async def test_a_negative_that_hides_in_a_friends_leaves(
    house, player, other, miscount, faults_of, monkeypatch
):
    """Some sibling on the victim's paths is below zero, wherever the four leaves fall."""
    miscount(other, {"USDT": "-900"})
    monkeypatch.setattr(building, "split", lambda owed, _: (owed // 2, owed // 2))
    assert totals(await publish(house)) == {"USDT": "100"}
    # The tests' own client would refuse this reply, since the API documents no minus sign there.
    reply = await player.http.get(
        "/v1/liabilities/inclusion", headers={"Authorization": f"Bearer {player.key}"}
    )
    assert [leaf["amount"] for leaf in reply.json()["inclusion"]["statement"]["leaves"]] == ["500", "500"]
    assert await faults_of(player) == {("negative", "house")}
    assert await is_audited(house, other.id)


async def test_two_roots_for_one_day(house, api, player, other, miscount, faults_of, tmp_path):
    """Each player is shown a root that counts them alone. Either passes until the two meet."""
    shown = []
    for viewer, hidden in ((player, other), (other, player)):
        miscount(hidden, None)
        assert totals(await publish(house)) == {"USDT": "1000"}
        assert await faults_of(viewer) == set()
        shown.append((await inclusion_of(viewer))["root"])
        if viewer is player:
            await change(house, "DELETE FROM liability_roots")
    assert (await judged(tmp_path, api, *shown))["faults"] == {("root-fork", "house")}
    assert await faults_of(other, shown[0]) == {("root-fork", "house")}


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ("DELETE FROM liability_roots WHERE number = 1", "does not name the root before it"),
        ("UPDATE liability_roots SET day = '2026-01-01' WHERE number = 1", "another number or day"),
        ("UPDATE liability_roots SET signed = replace(signed, '\"2000\"', '\"1\"')", "does not verify"),
        ("UPDATE liability_players SET seed = head", "a page that its leaves do not give"),
        ("UPDATE liability_players SET head = seed", "was owed at entry 1"),
        ("UPDATE liability_players SET leaves = 'x'", "stopped at a damaged value"),
        ("DELETE FROM liability_pages", "does not give the signed root"),
    ],
)
async def test_the_audit_finds_damage(house, other, clock, damage, words):
    for _ in range(2):
        await publish(house)
        clock.advance(DAY_MS)
    assert await audit_findings(house) == []
    await change(house, damage)
    assert await is_audited(house, words)
