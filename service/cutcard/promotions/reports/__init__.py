"""Turnover reports."""
