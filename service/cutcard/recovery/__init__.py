"""Recovery: rotating keys, backing up, restoring, and reconciling what a restore lost."""
