"""The double-entry, append-only ledger: the only code that changes a balance."""
