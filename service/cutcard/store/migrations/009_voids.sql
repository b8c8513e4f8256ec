-- Why the operator voided a round, which tells a repeated request from a different one.
CREATE TABLE voids (
    round TEXT PRIMARY KEY REFERENCES rounds (id),
    reason TEXT NOT NULL
);
APPEND ONLY voids;
