"""What every subject uses, and which knows none of them."""
