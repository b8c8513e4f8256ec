-- When each player's cool-off and self-exclusion end. A time only ever moves later.
CREATE TABLE exclusions (
    player TEXT NOT NULL REFERENCES players (id),
    kind TEXT NOT NULL,
    until BIGINT NOT NULL,
    PRIMARY KEY (player, kind)
);

-- A player's own limits and the operator's stand side by side, so that neither can loosen the other's.
CREATE TABLE player_limits (
    player TEXT NOT NULL REFERENCES players (id),
    set_by TEXT NOT NULL,
    kind TEXT NOT NULL,
    -- Both are empty for the kind 'pace', whose amount is in seconds.
    period TEXT NOT NULL,
    currency TEXT NOT NULL,
    amount TEXT NOT NULL,
    -- From loosens_at the amount is `looser`, and where that is null there is no limit.
    looser TEXT,
    loosens_at BIGINT,
    PRIMARY KEY (player, set_by, kind, period, currency)
);

-- The rounds that ended on each UTC day, for players who have a wager or loss limit, and lost rounds.
CREATE TABLE play_days (
    player TEXT NOT NULL,
    currency TEXT NOT NULL,
    day BIGINT NOT NULL,
    staked TEXT NOT NULL,
    returned TEXT NOT NULL,
    PRIMARY KEY (player, currency, day)
);

-- The last of the player's ledger entries, and of their reversals, that play_days includes.
CREATE TABLE play_counted (
    player TEXT PRIMARY KEY,
    ledger_seq BIGINT NOT NULL,
    reversal_seq BIGINT NOT NULL
);
