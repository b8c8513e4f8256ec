"""Monitoring a house: metrics, actual against theoretical return, and figures for a test lab."""
