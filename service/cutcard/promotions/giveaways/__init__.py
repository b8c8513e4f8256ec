"""The Daily giveaway: each day is a draw that is opened ahead, frozen at its end, and then drawn."""
