ALTER TABLE deposits ADD COLUMN withdraw_only INTEGER NOT NULL DEFAULT 0;
-- Both are set by a reversal.
ALTER TABLE deposits ADD COLUMN reason TEXT;
ALTER TABLE deposits ADD COLUMN shortfall TEXT;
CREATE INDEX deposits_by_time ON deposits (player, currency, time);

CREATE TABLE withdrawals (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    player TEXT NOT NULL REFERENCES players (id),
    currency TEXT NOT NULL,
    amount TEXT NOT NULL,
    -- The part of the amount that came out of withdraw_only, and goes back there on a release.
    from_withdraw_only TEXT NOT NULL,
    address TEXT NOT NULL,
    network TEXT NOT NULL,
    reference TEXT NOT NULL,
    time BIGINT NOT NULL,
    state TEXT NOT NULL,
    updated BIGINT NOT NULL,
    approved BIGINT,
    payer TEXT,
    transaction_id TEXT,
    reason TEXT,
    UNIQUE (player, reference)
);
CREATE INDEX withdrawals_by_player ON withdrawals (player, seq);
CREATE INDEX withdrawals_by_state ON withdrawals (state, seq);
CREATE INDEX withdrawals_open ON withdrawals (player) WHERE state IN ('pending', 'approved', 'claimed');

CREATE TABLE adjustments (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    player TEXT NOT NULL REFERENCES players (id),
    currency TEXT NOT NULL,
    -- Negative for a debit.
    change TEXT NOT NULL,
    reason TEXT NOT NULL,
    reference TEXT NOT NULL UNIQUE,
    time BIGINT NOT NULL
);
CREATE INDEX adjustments_by_player ON adjustments (player, seq);
APPEND ONLY adjustments;
