-- The last three columns let a filter pass over a player's rounds without reading them, and cost a bet no write.
DROP INDEX rounds_by_player;
CREATE INDEX rounds_by_player ON rounds (player, seq, started, seat, currency);
CREATE INDEX rounds_undone ON rounds (player, state, seq) WHERE state IN ('expired', 'voided', 'reversed');
CREATE INDEX daily_totals_by_player ON daily_totals (player);

CREATE INDEX deposits_by_date ON deposits (time);
CREATE INDEX deposits_by_currency ON deposits (currency, seq);
CREATE INDEX deposits_by_state ON deposits (state, seq);
CREATE INDEX withdrawals_by_date ON withdrawals (time);
CREATE INDEX withdrawals_by_currency ON withdrawals (currency, seq);
CREATE INDEX adjustments_by_date ON adjustments (time);
CREATE INDEX adjustments_by_currency ON adjustments (currency, seq);
CREATE INDEX payments_by_date ON payments (time);
CREATE INDEX payments_by_currency ON payments (currency, seq);

-- For the search.
CREATE INDEX withdrawals_by_reference ON withdrawals (reference);
CREATE INDEX withdrawals_by_address ON withdrawals (LOWER(address));
CREATE INDEX withdrawals_by_transaction ON withdrawals (LOWER(transaction_id));
CREATE INDEX payments_by_transaction ON payments (LOWER(transaction_id));
CREATE INDEX deposit_addresses_by_address ON deposit_addresses (LOWER(address));

CREATE TABLE second_key_amounts (
    currency TEXT PRIMARY KEY,
    -- Null once it has been removed. The time stays, so that a replay does not bring an older amount back.
    above TEXT,
    time BIGINT NOT NULL
);

-- What one key has asked for. It waits until it is dismissed, or until its subject needs no more approval.
CREATE TABLE first_approvals (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    -- 'withdrawal', 'deposit' or 'adjustment'.
    kind TEXT NOT NULL,
    -- The withdrawal's id, or the credit's reference.
    subject TEXT NOT NULL,
    player TEXT NOT NULL REFERENCES players (id),
    currency TEXT NOT NULL,
    amount TEXT NOT NULL,
    reason TEXT,
    first_key TEXT NOT NULL,
    time BIGINT NOT NULL,
    dismissed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX first_approvals_by_subject ON first_approvals (kind, subject);
