-- See store/references.py, which also fills this table from the references already stored.
CREATE TABLE reference_spellings (
    seq SERIAL_KEY,
    scope TEXT NOT NULL,
    key TEXT NOT NULL,
    spelling TEXT NOT NULL,
    -- 1 where it came from an older store or a kept feed, in which another spelling may name another thing.
    may_have_twins INTEGER NOT NULL,
    UNIQUE (scope, key, spelling)
);
