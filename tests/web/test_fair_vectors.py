"""The JavaScript modules give the right answer for every vector."""

import json

import pytest

from tests.web.forger import PACK, RULES, SETTLEMENTS, digest
from tests.web.pages import VECTORS

pytestmark = pytest.mark.asyncio(loop_scope="session")

EXPECTED = {
    (folder, name): verdict
    for folder in (VECTORS, VECTORS / "signed")
    for name, verdict in json.loads((folder / "expected.json").read_text()).items()
}


@pytest.mark.parametrize(("folder", "name"), EXPECTED, ids=lambda part: getattr(part, "name", part))
async def test_history_gets_its_expected_verdict(judge, folder, name):
    expected = EXPECTED[folder, name]
    text = (folder / "proofs" / name).read_text(encoding="utf-8")
    report = await judge((folder / "house.pem").read_text(), text)
    assert report["exit"] == expected["exit"]
    assert {error["code"] for error in report["errors"]} == set(expected["errors"])
    if report["exit"] == 0:
        assert [warning["code"] for warning in report["warnings"]] == expected["warnings"]


async def test_cuts_give_their_hash_and_order(fair):
    cuts = [json.loads(line) for line in (VECTORS / "cuts.jsonl").read_bytes().splitlines()]
    found = await fair(
        """return Promise.all(given.map(async (cut) =>
            [await fair.deckHash(cut), (await fair.cutDeck(cut)).map(({ card }) => card).join(" ")]));""",
        cuts,
    )
    assert found == [[cut["deck_hash"], cut["cut"]] for cut in cuts]


async def test_settlements_give_their_returns(fair):
    found = await fair(
        """const [rules, cases] = JSON.parse(given);
        return cases.map((wager) => fair.settle(rules[wager.table], wager.cards.split(" "), wager));""",
        json.dumps([RULES, SETTLEMENTS]),
    )
    assert found == [case["returns"] for case in SETTLEMENTS]


async def test_shipped_rules_are_those_of_the_tables(fair):
    shipped = await fair("return Object.fromEntries(fair.SHIPPED_RULES);")
    assert shipped == {table: digest(rules) for table, rules in RULES.items()}


async def test_all_three_card_hands_have_the_known_counts_and_strengths(fair):
    counts, strengths = await fair(
        """const counts = {}, strengths = new Set();
        for (let a = 0; a < 52; a++) for (let b = 0; b < a; b++) for (let c = 0; c < b; c++) {
            const hand = fair.threeCardHand([given[b], given[a], given[c]]);
            counts[hand.category] = (counts[hand.category] ?? 0) + 1;
            strengths.add(hand.strength);
        }
        return [counts, strengths.size];""",
        PACK,
    )
    rare = {"straight_flush": 48, "three_of_a_kind": 52, "straight": 720}
    assert counts == rare | {"flush": 1096, "pair": 3744, "high_card": 16440}
    assert strengths == 741


async def test_hands_are_named_sorted_and_ranked(fair):
    weakest_first = {
        "2c Ad Kh": ["Ace high", "Ad Kh 2c"],
        "Ac 6d 6h": ["Pair of sixes", "6d 6h Ac"],
        "Jh Ah Kh": ["Flush, ace high", "Ah Kh Jh"],
        "Ah 2s 3c": ["Straight, three high", "3c 2s Ah"],
        "2h 4s 3c": ["Straight, four high", "4s 3c 2h"],
        "2h 2s 2c": ["Three twos", "2h 2s 2c"],
        "Qs As Ks": ["Mini royal", "As Ks Qs"],
    }
    hands = await fair(
        "return given.map((cards) => fair.threeCardHand(cards.split(' ')));", list(weakest_first)
    )
    assert [[hand["name"], " ".join(hand["cards"])] for hand in hands] == list(weakest_first.values())
    strengths = [hand["strength"] for hand in hands]
    assert strengths == sorted(set(strengths))


async def test_six_cards_make_their_best_five(fair):
    best = {
        "Ts Js Qs Ks As 9s": "royal_flush",
        "As 2s 3s 4s 5s 6d": "straight_flush",
        "9s Ts Js Qs Ks Ad": "straight_flush",
        "2s 2h 2d 2c 3s 3d": "four_of_a_kind",
        "2s 2h 2d 3c 3s 3d": "full_house",
        "2s 3s 4s 5s 6d 9s": "flush",
        "As 2d 3s 4s 5c 5d": "straight",
        "7s 7d 7c 4s 5c 6d": "three_of_a_kind",
        "Qs Kd As 2s 3c 3d": None,
    }
    found = await fair("return given.map((cards) => fair.sixCardCategory(cards.split(' ')));", list(best))
    assert found == list(best.values())


async def test_amounts_are_exact_to_the_wei(fair):
    shown = await fair(
        """const total = fair.sumAmounts(given);
        const signed = fair.displayAmount(total, { signed: true });
        return [fair.formatAmount(total), signed, fair.displayAmount(-total)];""",
        {"ante": "10000", "play": "0.009007199254740993"},
    )
    exact = "000.009007199254740993"
    assert shown == [f"10{exact}", f"+10,{exact}", f"\N{MINUS SIGN}10,{exact}"]
