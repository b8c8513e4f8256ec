"""Figures for a test lab: exact odds, and sample shuffles."""
