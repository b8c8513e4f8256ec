"""The schema of each event's `data`. A subject declares its own by having a module here; see `base`."""
