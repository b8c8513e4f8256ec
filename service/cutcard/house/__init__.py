"""The running house: its identity, keys, tables and store, handed to every subject."""
