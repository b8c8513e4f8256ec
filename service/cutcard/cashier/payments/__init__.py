"""Coins on their way in: each output that pays a deposit address, from first sight to its deposit."""
