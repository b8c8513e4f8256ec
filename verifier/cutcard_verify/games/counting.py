"""Exact counts of Three Card deals, which no paytable changes. Symmetry keeps each to a moment's work."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, prod
from typing import NamedTuple

from cutcard_verify.games.cards import DECK, RANK_OF, RANKS, SUITS
from cutcard_verify.games.hands import six_card_row, strength, unsuited_row
from cutcard_verify.games.three_card import LOWEST_QUALIFYING

PLAYER_HANDS = comb(52, 3)
DEALER_HANDS = comb(49, 3)

Hand = tuple[str, ...]


class DealerCounts(NamedTuple):
    """The dealer's 18,424 hands against one of the player's. The last three all qualify."""

    unqualified: int
    lower: int
    equal: int
    higher: int


@cache
def hand_classes() -> dict[Hand, int]:
    """The 1,755 hands that differ by more than a renaming of suits, and how many each stands for."""
    classes: dict[Hand, int] = {}
    for low, middle, high in combinations_with_replacement(RANKS, 3):
        if low == high:
            patterns = {"cdh": 4}
        elif low == middle:
            patterns = {"cdc": 12, "cdh": 12}
        elif middle == high:
            patterns = {"ccd": 12, "cdh": 12}
        else:
            patterns = {"ccc": 4, "ccd": 12, "cdc": 12, "dcc": 12, "cdh": 24}
        for suits, count in patterns.items():
            classes[low + suits[0], middle + suits[1], high + suits[2]] = count
    return classes


class _RankedHands:
    """All 22,100 hands, weakest first, with a bit set for each card that marks the hands holding it."""

    def __init__(self) -> None:
        strengths = {hand: strength(hand) for hand in combinations(DECK, 3)}
        hands = sorted(strengths, key=strengths.__getitem__)
        self.strengths = [strengths[hand] for hand in hands]
        bitmaps = {card: bytearray(len(hands) // 8 + 1) for card in DECK}
        for index, hand in enumerate(hands):
            for card in hand:
                bitmaps[card][index >> 3] |= 1 << (index & 7)
        self.holding = {card: int.from_bytes(bitmap, "little") for card, bitmap in bitmaps.items()}


_ranked_hands = cache(_RankedHands)


@cache
def dealer_counts(hand: Hand) -> DealerCounts:
    ranked, player = _ranked_hands(), strength(hand)
    impossible = ranked.holding[hand[0]] | ranked.holding[hand[1]] | ranked.holding[hand[2]]

    def possible_from(index: int) -> int:
        return PLAYER_HANDS - index - (impossible >> index).bit_count()

    first_qualifying = bisect_left(ranked.strengths, LOWEST_QUALIFYING)
    qualifying = possible_from(first_qualifying)
    at_least = possible_from(bisect_left(ranked.strengths, player, lo=first_qualifying))
    higher = possible_from(bisect_right(ranked.strengths, player, lo=first_qualifying))
    return DealerCounts(DEALER_HANDS - qualifying, qualifying - at_least, at_least - higher, higher)


@cache
def six_card_counts() -> Counter[str | None]:
    """How many of the 20,358,520 sets of six cards make each 6 Card Bonus row."""
    counts: Counter[str | None] = Counter()
    for ranks in combinations(RANKS, 6):
        counts[six_card_row([rank + "c" for rank in ranks])] += 4
        # Of the 4^6 suitings, 4 have six cards of a suit and 72 have five.
        counts[unsuited_row([RANK_OF[rank + "c"] for rank in ranks])] += 4**6 - 4 - 72
    for ranks in combinations(RANKS, 5):
        # Beside five of one suit, the 39 cards of other suits are all alike.
        counts[six_card_row([*(rank + "c" for rank in ranks), "2d"])] += 4 * 39
        # Any of the five ranks may be the pair; 12 of its suitings hold a flush.
        counts[unsuited_row([RANK_OF[rank + "c"] for rank in (*ranks, ranks[0])])] += 5 * (6 * 4**4 - 12)
    for distinct in (2, 3, 4):
        # With too few ranks for a straight or a flush, it does not matter which they are.
        for repeats in combinations_with_replacement(range(distinct), 6 - distinct):
            pattern = [*range(distinct), *repeats]
            counts[unsuited_row(pattern)] += comb(13, distinct) * _suitings(pattern, taken=())
    return counts


@cache
def six_card_counts_with(hand: Hand) -> Counter[str | None]:
    """How many of the dealer's hands make each row together with this one."""
    held = tuple(sorted(RANK_OF[card] for card in hand))
    counts = _unsuited_counts_with(held).copy()
    for dealer in _flush_makers(hand):
        cards = (*hand, *dealer)
        counts[unsuited_row([RANK_OF[card] for card in cards])] -= 1
        counts[six_card_row(cards)] += 1
    return counts


@cache
def _unsuited_counts_with(held: tuple[int, ...]) -> Counter[str | None]:
    counts: Counter[str | None] = Counter()
    for ranks in combinations_with_replacement(range(2, 15), 3):
        if ways := _suitings(ranks, taken=held):
            counts[unsuited_row((*held, *ranks))] += ways
    return counts


def _flush_makers(hand: Hand) -> list[Hand]:
    suits = [card[1] for card in hand]
    suit = max(SUITS, key=suits.count)
    suited = [card for card in DECK if card[1] == suit and card not in hand]
    makers: list[Hand] = list(combinations(suited, 3)) if suits.count(suit) >= 2 else []
    if suits.count(suit) == 3:
        makers += [(*two, card) for two in combinations(suited, 2) for card in DECK if card[1] != suit]
    return makers


def _suitings(ranks: Sequence[int], taken: Sequence[int]) -> int:
    return prod(comb(4 - taken.count(rank), ranks.count(rank)) for rank in set(ranks))
