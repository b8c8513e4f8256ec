"""The offline verifier for Cutcard proofs."""
