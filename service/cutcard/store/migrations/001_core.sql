-- Times are Unix milliseconds. Amounts are decimal text in whole coins. Hashes and signatures are raw bytes.

CREATE TABLE migrations (version INTEGER PRIMARY KEY);

CREATE TABLE house (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    id TEXT NOT NULL,
    epoch BIGINT NOT NULL,
    signing_key TEXT NOT NULL,
    deck_key TEXT NOT NULL,
    closed INTEGER NOT NULL DEFAULT 0,
    frozen INTEGER NOT NULL DEFAULT 0,
    -- Why this copy of the store must not serve, where it must not.
    retired TEXT
);

CREATE TABLE epochs (
    epoch BIGINT PRIMARY KEY,
    -- The last place in the feed that this epoch shares with the next one.
    feed_end BIGINT
);

CREATE TABLE signing_keys (
    seq SERIAL_KEY,
    fingerprint TEXT NOT NULL UNIQUE,
    pem TEXT NOT NULL,
    -- The signed statement in which the key before it vouched for this one.
    rotation TEXT,
    time BIGINT NOT NULL
);
APPEND ONLY signing_keys;

CREATE TABLE game_tables (
    id TEXT PRIMARY KEY,
    rules TEXT NOT NULL,
    closed INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE players (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT,
    reference TEXT UNIQUE,
    referrer TEXT REFERENCES players (id),
    referral_code TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL DEFAULT 'active',
    -- Set once a player has any limit or exclusion, so that other players' bets skip those reads.
    protected INTEGER NOT NULL DEFAULT 0,
    time BIGINT NOT NULL
);
CREATE INDEX players_by_referrer ON players (referrer) WHERE referrer IS NOT NULL;

CREATE TABLE api_keys (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    hash BYTES NOT NULL UNIQUE,
    -- Null for an operator's key.
    player TEXT REFERENCES players (id),
    name TEXT,
    scopes TEXT NOT NULL,
    time BIGINT NOT NULL,
    revoked BIGINT
);
CREATE INDEX api_keys_by_player ON api_keys (player);

CREATE TABLE operator_acts (
    seq SERIAL_KEY,
    time BIGINT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    details TEXT NOT NULL
);
APPEND ONLY operator_acts;

CREATE TABLE balances (
    player TEXT NOT NULL REFERENCES players (id),
    currency TEXT NOT NULL,
    available TEXT NOT NULL CHECK (available NOT LIKE '-%'),
    held TEXT NOT NULL CHECK (held NOT LIKE '-%'),
    withdraw_only TEXT NOT NULL CHECK (withdraw_only NOT LIKE '-%'),
    PRIMARY KEY (player, currency)
);

CREATE TABLE ledger (
    seq SERIAL_KEY,
    player TEXT NOT NULL,
    currency TEXT NOT NULL,
    cause TEXT NOT NULL,
    -- The id of the round, deposit or other thing that moved the money.
    subject TEXT NOT NULL,
    -- A JSON object from account to change. The changes sum to zero.
    legs TEXT NOT NULL,
    -- The player's balance after this entry.
    available TEXT NOT NULL,
    held TEXT NOT NULL,
    withdraw_only TEXT NOT NULL,
    time BIGINT NOT NULL
);
CREATE INDEX ledger_by_player ON ledger (player, seq);
APPEND ONLY ledger;

CREATE TABLE deposits (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    player TEXT NOT NULL REFERENCES players (id),
    currency TEXT NOT NULL,
    amount TEXT NOT NULL,
    reference TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL,
    time BIGINT NOT NULL
);
CREATE INDEX deposits_by_player ON deposits (player, seq);

CREATE TABLE seats (
    seq SERIAL_KEY,
    player TEXT NOT NULL REFERENCES players (id),
    table_id TEXT NOT NULL REFERENCES game_tables (id),
    epoch BIGINT NOT NULL,
    -- The current deck: its number, the id of the round that it is for, and its salt and cards, encrypted.
    number BIGINT NOT NULL,
    round TEXT NOT NULL,
    deck_key TEXT NOT NULL,
    secret BYTES NOT NULL,
    UNIQUE (player, table_id, epoch)
);

CREATE TABLE commitments (
    seat BIGINT NOT NULL,
    number BIGINT NOT NULL,
    deck_hash BYTES NOT NULL,
    previous BYTES,
    signing_key BYTES NOT NULL,
    signature BYTES NOT NULL,
    time BIGINT NOT NULL,
    PRIMARY KEY (seat, number)
);
APPEND ONLY commitments;

-- What became of each deck. One that was thrown away unplayed is here too, in the state 'reshuffled'.
CREATE TABLE rounds (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    player TEXT NOT NULL,
    seat BIGINT NOT NULL,
    number BIGINT NOT NULL,
    started BIGINT NOT NULL,
    currency TEXT,
    client_seed_hash BYTES,
    acceptance_key BYTES,
    acceptance_signature BYTES,
    state TEXT NOT NULL,
    -- When an unfinished round is voided or expires.
    deadline BIGINT,
    bets TEXT NOT NULL,
    client_seed TEXT,
    -- Face-up cards only.
    dealt TEXT NOT NULL,
    decision TEXT,
    returns TEXT,
    ended BIGINT,
    -- Null until the deck is revealed. A card is one byte: 0 for 2c, 1 for 2d, and so on to 51 for As.
    salt BYTES,
    deck BYTES
);
CREATE INDEX rounds_by_player ON rounds (player, seq);
CREATE INDEX rounds_by_ending ON rounds (player, ended, seq) WHERE ended IS NOT NULL;
CREATE INDEX rounds_by_deadline ON rounds (deadline) WHERE deadline IS NOT NULL;

CREATE TABLE reversals (
    seq SERIAL_KEY,
    round TEXT NOT NULL UNIQUE REFERENCES rounds (id),
    player TEXT NOT NULL,
    reason TEXT NOT NULL,
    signed TEXT NOT NULL,
    time BIGINT NOT NULL
);
CREATE INDEX reversals_by_player ON reversals (player, seq);
APPEND ONLY reversals;

CREATE TABLE events (
    seq SERIAL_KEY,
    id TEXT NOT NULL,
    type TEXT NOT NULL,
    time BIGINT NOT NULL,
    data TEXT NOT NULL,
    -- Its place in the feed, from 1 with no gaps. Null until a reader first asks, after the commit.
    position BIGINT
);
CREATE UNIQUE INDEX events_by_position ON events (position) WHERE position IS NOT NULL;
CREATE INDEX events_unplaced ON events (seq) WHERE position IS NULL;
