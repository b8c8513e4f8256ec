-- A `day` is a UTC date, as 2026-01-31. `figures` are integers with a space between them.

-- `daily_totals` over all players. An empty table or currency stands for all of them together.
CREATE TABLE house_totals (
    day TEXT NOT NULL,
    table_id TEXT NOT NULL,
    currency TEXT NOT NULL,
    players BIGINT NOT NULL,
    figures TEXT NOT NULL,
    PRIMARY KEY (day, table_id, currency)
);

-- How far the ledger has been counted into `ledger_days` and `profit_days`.
CREATE TABLE bookkeeping (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    -- Rises with every change, so that of two nodes that did the same work only one stores it.
    version BIGINT NOT NULL,
    ledger_seq BIGINT NOT NULL,
    -- The dollars take account of every row of `usd_rates` up to this one.
    rate_seq BIGINT NOT NULL
);
INSERT INTO bookkeeping (only_row, version, ledger_seq, rate_seq)
SELECT 1, 0, 0, COALESCE(MAX(seq), 0) FROM usd_rates;

-- Numbers that counting passed while they had no entry. On PostgreSQL one may still commit.
CREATE TABLE ledger_gaps (seq BIGINT PRIMARY KEY);

CREATE TABLE ledger_days (
    currency TEXT NOT NULL,
    day TEXT NOT NULL,
    -- The day's entries lie within these places in the ledger, and these times.
    first_seq BIGINT NOT NULL,
    last_seq BIGINT NOT NULL,
    earliest BIGINT NOT NULL,
    latest BIGINT NOT NULL,
    -- As in `bookkeeping`, from when the day was last revalued.
    rate_seq BIGINT NOT NULL DEFAULT 0,
    -- In the order of books.figures.CHANGES.
    figures TEXT NOT NULL,
    PRIMARY KEY (currency, day)
);

CREATE TABLE profit_days (
    day TEXT NOT NULL,
    -- Empty for money that moved at no table.
    table_id TEXT NOT NULL,
    currency TEXT NOT NULL,
    -- See books.figures.profit_figures.
    figures TEXT NOT NULL,
    PRIMARY KEY (day, table_id, currency)
);

ALTER TABLE lost_results ADD COLUMN table_id TEXT;
