"""The rules of the games as pure functions: no I/O, clock or randomness."""
