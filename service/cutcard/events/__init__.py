"""Events: written with the change that they report, and read in commit order."""
