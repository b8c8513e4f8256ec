"""The pages that the service serves, and the scripts and styles behind them."""
