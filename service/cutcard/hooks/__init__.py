"""Pushes the feed to other systems: webhooks and a Redis Stream. Nothing here is on the betting path."""
