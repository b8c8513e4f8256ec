CREATE TABLE deposit_addresses (
    seq SERIAL_KEY,
    network TEXT NOT NULL,
    address TEXT NOT NULL,
    -- 'spare', 'assigned' or 'set-aside'. Only an assigned address has a player, who never changes.
    state TEXT NOT NULL,
    player TEXT REFERENCES players (id),
    UNIQUE (network, address)
);
CREATE INDEX deposit_addresses_by_player ON deposit_addresses (player, network);
CREATE INDEX deposit_addresses_spare ON deposit_addresses (network, seq) WHERE state = 'spare';

-- Outputs on a chain that pay a deposit address, each as it was last reported.
CREATE TABLE payments (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    key TEXT NOT NULL,
    network TEXT NOT NULL,
    address TEXT NOT NULL,
    currency TEXT NOT NULL,
    amount TEXT NOT NULL,
    transaction_id TEXT NOT NULL,
    -- 'seen', 'confirmed' or 'gone'.
    status TEXT NOT NULL,
    confirmations BIGINT NOT NULL,
    time BIGINT NOT NULL,
    updated BIGINT NOT NULL,
    -- When the reporter looked at the chain, by its own clock.
    observed BIGINT NOT NULL,
    -- The last deposit that credited it.
    deposit TEXT REFERENCES deposits (id),
    -- The epoch of a frozen house that took a report of it. Unfreezing looks at it again, and clears this.
    frozen_epoch BIGINT,
    FOREIGN KEY (network, address) REFERENCES deposit_addresses (network, address)
);
CREATE INDEX payments_by_address ON payments (network, address, seq);
CREATE INDEX payments_uncredited ON payments (network, address) WHERE status = 'confirmed' AND deposit IS NULL;

-- The part of a deposit that repaid the debt from its payment's earlier reversal.
ALTER TABLE deposits ADD COLUMN repaid TEXT NOT NULL DEFAULT '0';

-- The last report of each network's wallets, as JSON.
CREATE TABLE wallet_reports (
    network TEXT PRIMARY KEY,
    report TEXT NOT NULL,
    time BIGINT NOT NULL
);
