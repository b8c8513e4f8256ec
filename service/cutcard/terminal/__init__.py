"""The terminal table of `cutcard play`."""
