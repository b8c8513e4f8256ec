"""Judging many proofs and statements together, whatever their order."""
