-- Each rotation of the signing key or the deck key.
CREATE TABLE key_changes (
    seq SERIAL_KEY,
    kind TEXT NOT NULL,
    previous TEXT NOT NULL,
    successor TEXT NOT NULL UNIQUE,
    -- Set where no earlier key of this kind may be trusted any longer.
    leaked INTEGER NOT NULL,
    time BIGINT NOT NULL
);
APPEND ONLY key_changes;

-- Has its row while seats are being moved off retired keys.
CREATE TABLE key_sweep (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    -- The key whose arrival began this sweep.
    successor TEXT NOT NULL,
    last_seat BIGINT NOT NULL
);
