"""Helpers that every subject uses. They import no subject."""
