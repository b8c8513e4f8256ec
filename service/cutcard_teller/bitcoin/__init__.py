"""Bitcoin and Litecoin, through a wallet in the operator's own node."""
