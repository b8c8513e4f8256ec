"""Past rounds and their proofs, as a player reads them and as the audit checks them."""
