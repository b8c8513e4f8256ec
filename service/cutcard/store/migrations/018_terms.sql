-- Each term that the operator has set, with its own time, so that a replay and a change by hand both stand.
CREATE TABLE currency_terms (
    currency TEXT NOT NULL,
    network TEXT NOT NULL,
    name TEXT NOT NULL,
    -- JSON, as the API gives it.
    value TEXT NOT NULL,
    time BIGINT NOT NULL,
    PRIMARY KEY (currency, network, name)
);

-- The part of the amount that the house keeps once the rest is sent.
ALTER TABLE withdrawals ADD COLUMN fee TEXT NOT NULL DEFAULT '0';
-- Set where the terms approved it, and no person did.
ALTER TABLE withdrawals ADD COLUMN automatic INTEGER NOT NULL DEFAULT 0;
-- Why they did not.
ALTER TABLE withdrawals ADD COLUMN review_reason TEXT;
CREATE INDEX withdrawals_by_time ON withdrawals (player, currency, time);
