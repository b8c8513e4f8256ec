"""A player's commands: the table of `cutcard play`, and `cutcard relay`."""
