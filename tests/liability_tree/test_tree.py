"""The stored tree is the protocol's, and its leaves are split, salted and shuffled."""

import pytest

from cutcard.base.clock import DAY_MS
from cutcard.base.money import SMALLEST_UNIT
from cutcard.liability_tree import building
from cutcard.liability_tree.leaves import split
from cutcard.liability_tree.pages import pack, page_number, pages_over, path_through, top_of, unpack
from cutcard_verify.money.tree import Node, climb, parent
from cutcard_verify.protocol.encoding import COIN, hash_text
from tests.liability_tree.steps import counted_for, inclusion_of, publish, totals


def plain_top(nodes):
    if len(nodes) == 1:
        return nodes[0]
    half = 1 << (len(nodes) - 1).bit_length() - 1
    return parent(plain_top(nodes[:half]), plain_top(nodes[half:]))


@pytest.mark.parametrize("size", [1, 2, 3, 15, 16, 17, 33, 255, 256, 257, 273, 4097])
def test_each_path_through_the_pages_leads_to_the_top_of_the_plain_tree(size):
    leaves = [Node(hash_text(str(place)), place * COIN) for place in range(size)]
    pages = list(pages_over("ETH", bytearray(b"".join(map(pack, leaves)))))
    top = plain_top(leaves)
    assert top_of(pages[-1].nodes) == top
    for place in {*range(0, size, 1 + size // 300), size - 1}:
        over = [page.nodes for page in pages if page.number == page_number(place, page.tier)]
        assert climb(leaves[place], path_through(over, place)) == top


def test_a_page_holds_the_largest_sum():
    node = Node(hash_text(""), 10**48 - 1)
    assert unpack(pack(node)) == [node]


@pytest.mark.parametrize("currency", ["ETH", "USDT"])
@pytest.mark.parametrize("units", [2, 3, 10**24])
def test_no_part_is_a_whole_balance(currency, units):
    unit = SMALLEST_UNIT[currency]
    for _ in range(50):
        first, second = split(units * unit, currency)
        assert (first + second, first % unit) == (units * unit, 0)
        assert min(first, second) > 0


def test_the_smallest_balances_are_split_too():
    assert min(split(SMALLEST_UNIT["USDT"], "USDT")) > 0
    assert split(1, "ETH") == (1, 0)


async def test_many_players_are_each_counted_and_scattered_afresh_each_day(house, api, clock, monkeypatch):
    for name in ("_PLAYERS_IN_BATCH", "_PLAYERS_IN_PART", "_PAGES_IN_PART"):
        monkeypatch.setattr(building, name, 4)
    funds = [{"USDT": str(1000 + index)} | ({"ETH": "2"} if index % 2 else {}) for index in range(20)]
    players = [await api.new_player(each) for each in funds]
    days = []
    for _ in range(2):
        assert totals(await publish(house)) == {"ETH": "20", "USDT": "20190"}
        assert [await counted_for(player) for player in players] == funds
        inclusions = [(await inclusion_of(player))["inclusion"]["statement"] for player in players]
        days.append([leaf for inclusion in inclusions for leaf in inclusion["leaves"]])
        clock.advance(DAY_MS)
    assert len({leaf["salt"] for leaves in days for leaf in leaves}) == 2 * 60
    places = [[[step["side"] for step in leaf["path"]] for leaf in leaves] for leaves in days]
    assert places[0] != places[1]
    assert [leaf["amount"] for leaf in days[0]] != [leaf["amount"] for leaf in days[1]]
