"""The proof of liabilities: each day's Merkle sum tree of what the house owes, and its signed root."""
