"""The offline verifier for Cutcard proofs."""

__version__ = "1.1.0"
"""Of the service too: both are released together."""
