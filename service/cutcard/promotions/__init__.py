"""Bet races, referral commission and reports: all counted from the event feed, off the betting path."""
