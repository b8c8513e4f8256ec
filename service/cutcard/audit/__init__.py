"""The audit: recomputes what the store claims, and names each difference."""
