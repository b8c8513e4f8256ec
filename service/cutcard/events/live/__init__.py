"""Live updates: a player's events, sent to their open streams on any node. They are hints, not the record."""
