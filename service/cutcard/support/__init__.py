"""What a person at the desk asks across subjects: a search, a player's summary, and what needs attention."""
