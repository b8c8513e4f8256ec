"""The API keys of players and of the operator, and the log of the operator's acts."""
