"""The edges of `cutcard-verify`: reading files and writing to the terminal."""
