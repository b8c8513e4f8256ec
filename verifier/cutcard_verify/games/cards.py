"""Cards. A card is its rank and then its suit, such as "Td"."""

RANKS = "23456789TJQKA"
SUITS = "cdhs"
DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)

QUEEN = 12
ACE = 14
RANK_OF = {card: RANKS.index(card[0]) + 2 for card in DECK}
