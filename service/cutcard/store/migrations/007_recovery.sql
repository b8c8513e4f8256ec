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

CREATE TABLE restores (
    epoch BIGINT PRIMARY KEY,
    -- The time of the last event that the store held. What came after it was lost.
    lost_since BIGINT NOT NULL,
    -- The store's events up to this `seq` are in `seen_events`, or too old to matter.
    last_seen_event BIGINT NOT NULL,
    unfrozen BIGINT
);

-- Events that a replay must skip: those that the store had near a restore, and those already replayed.
CREATE TABLE seen_events (id TEXT PRIMARY KEY);

-- Open withdrawals that the operator has found to be unpaid, after the restore that began this epoch.
CREATE TABLE unpaid_withdrawals (
    epoch BIGINT NOT NULL,
    withdrawal TEXT NOT NULL,
    PRIMARY KEY (epoch, withdrawal)
);

-- Money that reconciliation moved: a lost round's result, a lost prize, or what a player was short of.
CREATE TABLE reconciliations (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    epoch BIGINT NOT NULL,
    player TEXT NOT NULL REFERENCES players (id),
    currency TEXT NOT NULL,
    -- The house's account on the other side, and the change to the player's balance.
    account TEXT NOT NULL,
    change TEXT NOT NULL,
    -- The id of the round, period, withdrawal or other thing behind it.
    origin TEXT NOT NULL,
    time BIGINT NOT NULL
);
CREATE INDEX reconciliations_short ON reconciliations (player, currency) WHERE account = 'shortfall';
CREATE INDEX reconciliations_advanced ON reconciliations (player, origin) WHERE account = 'promotions';
APPEND ONLY reconciliations;
