"""The house's books, counted from the ledger: profit, movements, and liabilities at any moment."""
