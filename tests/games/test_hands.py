from collections import Counter
from itertools import combinations, combinations_with_replacement, permutations
from math import comb, prod
from random import Random

import pytest
from pokerkit import RhodeIslandHoldemHand, StandardHighHand

from cutcard_verify.games import counting
from cutcard_verify.games.cards import DECK, RANKS
from cutcard_verify.games.hands import SIX_CARD_ROWS, Category, name_hand, six_card_row, strength

HANDS = list(combinations(DECK, 3))
SIX_CARD_COUNTS = dict(zip(SIX_CARD_ROWS, [188, 1656, 14664, 165984, 205792, 361620, 732160], strict=True))
SIX_CARD_COUNTS[None] = 20_358_520 - sum(SIX_CARD_COUNTS.values())


def test_every_hand_is_ordered_as_pokerkit_orders_it():
    pairs = sorted({(strength(hand), RhodeIslandHoldemHand("".join(hand)).entry.index) for hand in HANDS})
    theirs = [index for _, index in pairs]
    assert len(pairs) == len(dict(pairs)) == 741
    assert theirs == sorted(set(theirs))


def test_three_card_categories_have_their_known_counts():
    counts = Counter(strength(hand).category for hand in HANDS)
    assert [counts[category] for category in reversed(Category)] == [48, 52, 720, 1096, 3744, 16440]


def test_card_order_never_changes_a_hand():
    assert all(len({strength(order) for order in permutations(hand)}) == 1 for hand in HANDS)


def test_ace_low_loses_to_the_next_straight_and_beats_every_flush():
    best_flush = max(each for each in map(strength, HANDS) if each.category is Category.FLUSH)
    assert best_flush < strength(["Ah", "2s", "3c"]) < strength(["2h", "3s", "4c"])


@pytest.mark.parametrize(
    ("cards", "name"),
    [
        ("Ah 2s 3c", "straight, 3-2-A"),
        ("Kh As 2c", "high card, A-K-2"),
        ("Kh 9s 9c", "pair, 9-9-K"),
        ("Qs As Ks", "mini royal, A-K-Q"),
        ("Td Th Ts", "three of a kind, 10-10-10"),
    ],
)
def test_hands_are_named_for_people(cards, name):
    assert name_hand(cards.split()) == name


def test_the_evaluator_gives_the_known_six_card_counts():
    """Every multiset of ranks goes through the evaluator, with each flush that it can hold and with none."""
    counts = Counter()
    for ranks in combinations_with_replacement(RANKS, 6):
        suitings = prod(comb(4, ranks.count(rank)) for rank in set(ranks))
        for suited in [*combinations(sorted(set(ranks)), 5), *combinations(sorted(set(ranks)), 6)]:
            others = [rank + "h" for rank in Counter(ranks) - Counter(suited)]
            ways = 4 * 3 ** len(others)
            counts[six_card_row([*others, *(rank + "s" for rank in suited)])] += ways
            suitings -= ways
        if suitings:
            counts[six_card_row([rank + suit for rank, suit in zip(ranks, "cdhscd", strict=True)])] += (
                suitings
            )
    assert counts == SIX_CARD_COUNTS


def test_the_quick_six_card_count_gives_the_same():
    assert counting.six_card_counts() == SIX_CARD_COUNTS


def test_six_card_rows_agree_with_pokerkit_in_any_order():
    random, seen = Random(1), set()
    pools = [DECK, DECK[-20:], [card for card in DECK if card[0] in "A23456TJQK" and card[1] == "h"] + ["2c"]]
    for cards in (random.sample(pool, 6) for pool in pools for _ in range(400)):
        theirs = StandardHighHand.from_game("".join(cards)).entry.label.name.lower()
        seen.add(ours := six_card_row(cards))
        assert (ours and ours.replace("royal", "straight")) == (theirs if theirs in SIX_CARD_ROWS else None)
    assert seen == {None, *SIX_CARD_ROWS}


@pytest.mark.parametrize("cards", ["2c 3d 5h", "Qc 6c 4d", "Qh 3s 2d", "9c 9d Kc", "Ts Js Qs", "7c 7d 7h"])
def test_counts_against_one_hand_match_dealing_out_the_deck(cards):
    hand = tuple(cards.split())
    dealers = list(combinations([card for card in DECK if card not in hand], 3))
    player, lowest = strength(hand), strength(["Qc", "3d", "2h"])
    places = Counter(
        0 if each < lowest else 2 + (each > player) - (each < player) for each in map(strength, dealers)
    )
    assert counting.dealer_counts(hand) == tuple(places[place] for place in range(4))
    assert counting.six_card_counts_with(hand) == Counter(six_card_row(hand + dealer) for dealer in dealers)
