"""The addresses that players pay to. The house derives none: the teller keeps it stocked."""
