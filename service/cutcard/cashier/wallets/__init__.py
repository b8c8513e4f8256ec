"""What the house's wallets hold, and what troubles them, as the teller reports it."""
