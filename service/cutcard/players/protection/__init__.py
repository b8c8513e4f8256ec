"""Player protection: limits, cool-off, self-exclusion and the pace of play."""
