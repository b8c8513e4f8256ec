"""Above an amount, an approval or a credit by hand takes two of the operator's keys."""
