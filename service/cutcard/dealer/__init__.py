"""The dealer. Each step loads a seat, decides in pure code, and commits once."""
