from cutcard.liability_tree.publishing import publish_root
from cutcard_verify.money.tree import check_inclusion
from cutcard_verify.protocol.encoding import COIN
from tests.liability_tree.steps import inclusion_of


async def test_a_process_of_its_own_builds_a_tree_that_holds_the_player(house, api, player):
    assert await inclusion_of(player) == {"root": None, "inclusion": None}
    root = await publish_root(house)
    reply = await inclusion_of(player)
    assert reply["root"] == root
    assert check_inclusion(reply["inclusion"]["statement"], root["statement"]) == {"USDT": 1000 * COIN}
    listed = await api.with_key(None).get("/v1/liabilities/roots")
    assert listed == {"roots": [{"root": root, "wallets": None}], "next": None}
