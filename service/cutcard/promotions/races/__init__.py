"""The Bet Race."""
