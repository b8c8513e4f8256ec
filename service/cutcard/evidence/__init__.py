"""What a player can hold the house to: signed balances, and the whole file behind them."""
