"""Players and the keys that stand for them."""
