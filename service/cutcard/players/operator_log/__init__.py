"""The log of the operator's acts."""
