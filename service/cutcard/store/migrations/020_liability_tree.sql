CREATE TABLE liability_roots (
    number BIGINT PRIMARY KEY,
    day TEXT NOT NULL UNIQUE,
    tree BIGINT NOT NULL,
    -- Both are JSON, as the API gives them.
    signed TEXT NOT NULL,
    wallets TEXT NOT NULL
);
APPEND ONLY liability_roots;

-- The one tree that may be written to. Each attempt at a build takes the next number.
CREATE TABLE liability_build (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    tree BIGINT NOT NULL,
    epoch BIGINT NOT NULL,
    leased_until BIGINT NOT NULL
);

-- Each player who had a ledger entry at the snapshot.
CREATE TABLE liability_players (
    tree BIGINT NOT NULL,
    player TEXT NOT NULL,
    number BIGINT NOT NULL,
    head BYTES NOT NULL,
    -- Random. The salts of the player's leaves come from it.
    seed BYTES NOT NULL,
    -- JSON: the currency, place and amount of each leaf.
    leaves TEXT NOT NULL,
    PRIMARY KEY (tree, player)
);

-- See liability_tree/pages.py.
CREATE TABLE liability_pages (
    tree BIGINT NOT NULL,
    currency TEXT NOT NULL,
    tier INTEGER NOT NULL,
    number BIGINT NOT NULL,
    nodes BYTES NOT NULL,
    PRIMARY KEY (tree, currency, tier, number)
);
