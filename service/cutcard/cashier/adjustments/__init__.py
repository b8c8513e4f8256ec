"""The operator's corrections to a balance."""
