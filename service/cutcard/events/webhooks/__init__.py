"""Webhooks: the feed, pushed to other systems. Nothing here is on the betting path."""
