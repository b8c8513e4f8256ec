"""The plumbing of the HTTP API. The routes are in their subjects' folders."""
