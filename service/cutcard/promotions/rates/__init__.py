"""USD rates, by which rounds in different currencies are compared."""
