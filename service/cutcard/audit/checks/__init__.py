"""The checks. Each module here has `check(books)`, which yields findings, and is run by being here."""
