"""The operator's terms for each currency on each of its networks."""
