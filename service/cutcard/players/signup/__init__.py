"""Signing up, and a demo house's play money."""
