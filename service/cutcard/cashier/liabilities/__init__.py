"""What the house owes its players."""
