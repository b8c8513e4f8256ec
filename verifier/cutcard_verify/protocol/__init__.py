"""The bytes of the fairness protocol: encoding, signatures, the cut and the statements."""
