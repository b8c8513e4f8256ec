"""Cutcard: a provably fair card service. Programs import `cutcard.client`; the rest is internal."""
