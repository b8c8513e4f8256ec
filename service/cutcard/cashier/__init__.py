"""Money coming in and going out."""
