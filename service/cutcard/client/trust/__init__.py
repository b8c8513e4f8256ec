"""The trust rules: for each moment of play, a pure function from what was seen to a verdict.

A rule takes plain JSON, and has no I/O, clock or cryptography. Its caller has the verifier check each
statement first, and passes it without its signature. The browser has the same rules, and the tables in
`tests/vectors/trust` hold both to them.
"""
