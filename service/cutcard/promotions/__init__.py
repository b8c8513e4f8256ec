"""Races, giveaways, commission and reports: all counted from the event feed, off the betting path."""
