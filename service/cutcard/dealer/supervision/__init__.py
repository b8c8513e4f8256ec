"""What the operator may do at the tables: close them, and correct rounds."""
