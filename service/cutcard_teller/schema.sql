-- Amounts are decimal text in 10^-18 coin, since they overflow SQLite's integers. Times are milliseconds.
CREATE TABLE facts (
    network TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL, -- JSON
    PRIMARY KEY (network, name)
);

CREATE TABLE addresses (
    network TEXT NOT NULL,
    address TEXT NOT NULL,
    position INTEGER NOT NULL,
    player TEXT,
    is_due INTEGER NOT NULL, -- The house has yet to get it: as a spare, or with its owner.
    PRIMARY KEY (network, address),
    UNIQUE (network, position)
);
CREATE INDEX due_addresses ON addresses (network, position) WHERE is_due;

CREATE TABLE payments (
    network TEXT NOT NULL,
    key TEXT NOT NULL,
    currency TEXT NOT NULL,
    address TEXT NOT NULL,
    amount TEXT NOT NULL,
    transaction_id TEXT NOT NULL,
    height INTEGER,
    confirmations INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('seen', 'confirmed', 'gone')),
    is_due INTEGER NOT NULL, -- The house has yet to hear how it stands.
    PRIMARY KEY (network, key)
);
CREATE INDEX payments_by_status ON payments (network, status, height);
CREATE INDEX due_payments ON payments (network) WHERE is_due;

CREATE TABLE transfers (
    id TEXT PRIMARY KEY, -- A payout's is its withdrawal's.
    network TEXT NOT NULL,
    purpose TEXT NOT NULL,
    currency TEXT NOT NULL,
    amount TEXT NOT NULL,
    address TEXT NOT NULL,
    detail TEXT NOT NULL,
    spends TEXT NOT NULL,
    first_transaction_id TEXT NOT NULL,
    step TEXT NOT NULL CHECK (step IN ('signed', 'sending', 'paid', 'failed')),
    time INTEGER NOT NULL,
    first_height INTEGER NOT NULL,
    height INTEGER NOT NULL, -- When its last version was signed, or when it ended.
    transaction_id TEXT,
    fee TEXT NOT NULL DEFAULT '0',
    reason TEXT NOT NULL DEFAULT '',
    is_in_doubt INTEGER NOT NULL DEFAULT 0 -- It ended in blocks that may have been reorganised away.
);
CREATE INDEX transfers_by_step ON transfers (network, step, height);
CREATE INDEX transfers_by_time ON transfers (network, currency, time);
CREATE INDEX transfers_by_transaction ON transfers (transaction_id);
CREATE INDEX transfers_in_doubt ON transfers (network) WHERE is_in_doubt;

CREATE TABLE versions (
    transfer TEXT NOT NULL REFERENCES transfers ON DELETE CASCADE,
    transaction_id TEXT NOT NULL,
    raw BLOB NOT NULL,
    PRIMARY KEY (transfer, transaction_id)
);

CREATE TABLE payouts (
    id TEXT PRIMARY KEY REFERENCES transfers ON DELETE CASCADE,
    player TEXT NOT NULL,
    reference TEXT NOT NULL,
    withdrawal TEXT NOT NULL, -- JSON, as the house gave it.
    epoch TEXT NOT NULL, -- The last in which the house was seen to know of this payout.
    is_due INTEGER NOT NULL -- The house has yet to be seen to have its end.
);
CREATE INDEX payouts_by_player ON payouts (player, reference);
CREATE INDEX due_payouts ON payouts (id) WHERE is_due;

CREATE TABLE holds (
    withdrawal TEXT PRIMARY KEY,
    summary TEXT NOT NULL, -- What a person allows. If it changes, the permission ends.
    is_allowed INTEGER NOT NULL
);

CREATE TABLE player_keys (
    network TEXT NOT NULL,
    player TEXT NOT NULL,
    key TEXT NOT NULL,
    trusted_from INTEGER NOT NULL,
    PRIMARY KEY (network, player, key)
);
CREATE INDEX keys_by_trust ON player_keys (network, trusted_from);

-- Alerts about what has happened, rather than about what is still so.
CREATE TABLE incidents (
    network TEXT NOT NULL,
    code TEXT NOT NULL,
    message TEXT NOT NULL,
    time INTEGER NOT NULL
);
CREATE INDEX incidents_by_time ON incidents (network, time);
