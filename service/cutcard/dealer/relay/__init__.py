"""Lets anybody hand in a signed round's seed and decision, so the house cannot say that none came."""
