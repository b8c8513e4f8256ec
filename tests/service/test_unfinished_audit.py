"""The audit finds damage that would only show, or cost money, when a round ends."""

import pytest

from tests.support.houses import audit_findings


@pytest.mark.damages_the_store
@pytest.mark.parametrize(
    ("change", "state", "finding"),
    [
        ("deadline = NULL", "open", "it is open, and has no deadline"),
        ("deadline = 1", "settled", "it is settled, and has a deadline"),
        ("dealt = 'As Ks Qs'", "open", "shows cards that its deck and seed do not give"),
    ],
)
async def test_damage_to_what_is_not_yet_signed_is_named(house, player, stack, change, state, finding):
    await player.act(await player.bet({"ante": "10"}), "play")
    await stack(player, "Kh 9d 4c Js 8d 3c")
    await player.bet({"ante": "7"})
    assert await audit_findings(house) == []
    async with house.transaction() as transaction:
        transaction.write(f"UPDATE rounds SET {change} WHERE state = ?", state)
    assert finding in "\n".join(await audit_findings(house))
