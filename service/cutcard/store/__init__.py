"""The system of record: one interface, one schema, on SQLite or PostgreSQL."""
