"""Ether and its tokens: an address for each player, swept to one hot wallet."""
