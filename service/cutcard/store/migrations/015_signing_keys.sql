-- The player's Ed25519 keys, in hex. Both are null until the account takes them up.
ALTER TABLE players ADD COLUMN play_key TEXT;
ALTER TABLE players ADD COLUMN withdrawal_key TEXT;

-- The house's signed word on which keys an account has. The last one is in force.
CREATE TABLE account_statements (
    seq SERIAL_KEY,
    player TEXT NOT NULL REFERENCES players (id),
    signed TEXT NOT NULL
);
CREATE INDEX account_statements_by_player ON account_statements (player, seq);
APPEND ONLY account_statements;

-- The account that a key signs in to: the first that named it. Anybody may name a key, since it is public.
CREATE TABLE key_owners (
    public_key TEXT PRIMARY KEY,
    player TEXT NOT NULL REFERENCES players (id),
    time BIGINT NOT NULL
);

CREATE TABLE invitations (
    player TEXT PRIMARY KEY REFERENCES players (id),
    hash BYTES NOT NULL UNIQUE,
    replaces_keys INTEGER NOT NULL,
    expires BIGINT NOT NULL,
    -- The withdrawal key that it was used for, so that the same sign-up may be repeated.
    used_by TEXT
);

CREATE TABLE player_key_changes (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    player TEXT NOT NULL REFERENCES players (id),
    play_key TEXT NOT NULL,
    withdrawal_key TEXT NOT NULL,
    effective BIGINT NOT NULL,
    -- 'pending', 'stopped' or 'completed'.
    state TEXT NOT NULL
);
CREATE UNIQUE INDEX player_key_changes_pending ON player_key_changes (player) WHERE state = 'pending';

-- The player's signed request, as it came. Null where the account had no keys.
ALTER TABLE withdrawals ADD COLUMN signed TEXT;
