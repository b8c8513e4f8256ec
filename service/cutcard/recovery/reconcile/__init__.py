"""The operator's steps between a restore and the first bet."""
