"""The API keys of players and of the operator."""
