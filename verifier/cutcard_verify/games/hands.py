"""Ranking three-card hands, and finding the 6 Card Bonus row of six cards. Card order never matters."""

from collections.abc import Collection, Sequence
from enum import IntEnum
from typing import NamedTuple

from cutcard_verify.games.cards import ACE, RANK_OF

THREE_CARD_ROWS = ("mini_royal", "straight_flush", "three_of_a_kind", "straight", "flush", "pair")
SIX_CARD_ROWS = (
    "royal_flush",
    "straight_flush",
    "four_of_a_kind",
    "full_house",
    "flush",
    "straight",
    "three_of_a_kind",
)


class Category(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    FLUSH = 2
    STRAIGHT = 3
    THREE_OF_A_KIND = 4
    STRAIGHT_FLUSH = 5


class Strength(NamedTuple):
    """Compares as the hands do. `ranks` runs from the most telling card down; a low ace is 1."""

    category: Category
    ranks: tuple[int, int, int]


MINI_ROYAL = Strength(Category.STRAIGHT_FLUSH, (14, 13, 12))


def strength(cards: Sequence[str]) -> Strength:
    first, second, third = cards
    low, middle, high = sorted((RANK_OF[first], RANK_OF[second], RANK_OF[third]))
    if low == high:
        return Strength(Category.THREE_OF_A_KIND, (high, high, high))
    if middle in (low, high):
        return Strength(Category.PAIR, (middle, middle, low + high - middle))
    if (high, middle, low) == (ACE, 3, 2):
        high, middle, low = 3, 2, 1
    suited = first[1] == second[1] == third[1]
    if high - low == 2:
        return Strength(Category.STRAIGHT_FLUSH if suited else Category.STRAIGHT, (high, middle, low))
    return Strength(Category.FLUSH if suited else Category.HIGH_CARD, (high, middle, low))


def paytable_row(hand: Strength, paytable: Collection[str]) -> str:
    """The row that a hand is looked up under, which the paytable may lack."""
    if hand == MINI_ROYAL and "mini_royal" in paytable:
        return "mini_royal"
    return hand.category.name.lower()


def six_card_row(cards: Sequence[str]) -> str | None:
    """The best five-card poker hand among six cards, or None below three of a kind."""
    suits = [card[1] for card in cards]
    # A suit that holds five of six cards holds one of the first two.
    suit = max(suits[:2], key=suits.count)
    suited = {RANK_OF[card] for card in cards if card[1] == suit}
    if len(suited) >= 5:
        # Five ranks among six cards leave no room for four of a kind or a full house.
        top = _straight_top(suited)
        return "flush" if top is None else "royal_flush" if top == ACE else "straight_flush"
    return unsuited_row([RANK_OF[card] for card in cards])


def unsuited_row(ranks: Sequence[int]) -> str | None:
    """The row of six cards of these ranks that hold no flush."""
    most, next_most = sorted(map(ranks.count, set(ranks)), reverse=True)[:2]
    if most == 4:
        return "four_of_a_kind"
    if most == 3:
        return "full_house" if next_most >= 2 else "three_of_a_kind"
    return "straight" if _straight_top(set(ranks)) else None


def _straight_top(ranks: set[int]) -> int | None:
    if ACE in ranks:
        ranks = ranks | {1}
    tops = (top for top in ranks if top - 4 in ranks and ranks.issuperset(range(top - 3, top)))
    return max(tops, default=None)


def name_ranks(hand: Strength) -> str:
    """Such as "Q-6-4"."""
    return "-".join("A23456789TJQKA"[rank - 1] for rank in hand.ranks).replace("T", "10")


def name_row(row: str) -> str:
    return row.replace("_", " ")


def name_hand(cards: Sequence[str]) -> str:
    """A three-card hand for people, such as "pair, 9-9-K" or "high card, Q-6-4"."""
    hand = strength(cards)
    return f"{name_row(paytable_row(hand, THREE_CARD_ROWS))}, {name_ranks(hand)}"
