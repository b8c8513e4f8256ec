"""The teller: watches chains for deposits and pays withdrawals, through a house's public API."""
