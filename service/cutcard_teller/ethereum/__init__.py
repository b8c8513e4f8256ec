"""Ether and its tokens: an address for each player, swept to one hot wallet."""

import sys
from importlib import import_module

# One of eth-account's dependencies raises the recursion limit so far that a deeply nested reply from a node
# or a house would crash the interpreter, where it should be an error.
_recursion_limit = sys.getrecursionlimit()
import_module("eth_account")
sys.setrecursionlimit(_recursion_limit)
