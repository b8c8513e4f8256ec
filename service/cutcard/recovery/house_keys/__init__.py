"""Rotating the house's signing key and deck key."""
