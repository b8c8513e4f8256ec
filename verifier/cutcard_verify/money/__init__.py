"""Signed balances and the proof of liabilities, as docs/protocol-money.md defines them."""
