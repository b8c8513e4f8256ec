-- Nothing here is stored per round: a round's rate and terms follow from its settlement time.
-- Columns marked "fine" are decimal text with up to 36 decimals: the exact product of two amounts.

CREATE TABLE counting (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    -- The last place in the feed that the totals include.
    position BIGINT NOT NULL,
    -- The latest settlement time among the rounds up to there.
    latest BIGINT NOT NULL
);
INSERT INTO counting (only_row, position, latest) VALUES (1, 0, -1);

CREATE TABLE usd_rates (
    seq SERIAL_KEY,
    currency TEXT NOT NULL,
    rate TEXT NOT NULL,
    starts BIGINT NOT NULL,
    time BIGINT NOT NULL
);
CREATE INDEX usd_rates_by_start ON usd_rates (currency, starts, seq);
APPEND ONLY usd_rates;

-- The stretch of the feed in which a currency's rounds had no rate. It is read again once there is one.
CREATE TABLE rate_backlogs (
    currency TEXT PRIMARY KEY,
    first_position BIGINT NOT NULL,
    last_position BIGINT NOT NULL,
    rounds BIGINT NOT NULL,
    since BIGINT NOT NULL
);

CREATE TABLE periods (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    starts BIGINT NOT NULL,
    ends BIGINT NOT NULL,
    state TEXT NOT NULL,
    -- How many of its rounds wait for a rate.
    waiting BIGINT NOT NULL DEFAULT 0,
    -- When it was closed or cancelled.
    finished BIGINT
);
CREATE INDEX periods_open ON periods (starts) WHERE state = 'open';

CREATE TABLE period_totals (
    period TEXT NOT NULL,
    player TEXT NOT NULL,
    -- Three digits of length, then the digits of 10^-36 USD, so that text order is numeric order.
    usd TEXT NOT NULL,
    -- The settlement time of the last round that is part of the total.
    reached BIGINT NOT NULL,
    PRIMARY KEY (period, player)
);
CREATE INDEX period_totals_by_rank ON period_totals (period, usd DESC, reached, player);

CREATE TABLE races (
    id TEXT PRIMARY KEY REFERENCES periods (id),
    name TEXT NOT NULL,
    currency TEXT NOT NULL,
    -- A JSON list of amounts, first place first.
    prizes TEXT NOT NULL,
    reference TEXT UNIQUE,
    -- Null where it was to start at once.
    asked_start BIGINT
);

CREATE TABLE prizes (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    period TEXT NOT NULL REFERENCES periods (id),
    place BIGINT NOT NULL,
    player TEXT NOT NULL REFERENCES players (id),
    currency TEXT NOT NULL,
    amount TEXT NOT NULL,
    awarded BIGINT NOT NULL,
    paid BIGINT,
    UNIQUE (period, place)
);
CREATE INDEX prizes_by_player ON prizes (player, seq);
CREATE INDEX prizes_unpaid ON prizes (seq) WHERE paid IS NULL;

CREATE TABLE referral_terms (
    seq SERIAL_KEY,
    basis TEXT NOT NULL,
    share TEXT NOT NULL,
    starts BIGINT NOT NULL,
    time BIGINT NOT NULL
);
CREATE INDEX referral_terms_by_start ON referral_terms (starts, seq);
APPEND ONLY referral_terms;

CREATE TABLE commissions (
    seq SERIAL_KEY,
    player TEXT NOT NULL,
    currency TEXT NOT NULL,
    -- Fine. Only counting changes it.
    accrued TEXT NOT NULL,
    -- Only a claim changes it, under the player's lock.
    claimed TEXT NOT NULL DEFAULT '0',
    UNIQUE (player, currency)
);

CREATE TABLE commission_claims (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    player TEXT NOT NULL REFERENCES players (id),
    currency TEXT NOT NULL,
    amount TEXT NOT NULL,
    reference TEXT NOT NULL,
    time BIGINT NOT NULL,
    UNIQUE (player, reference)
);
APPEND ONLY commission_claims;

CREATE TABLE daily_totals (
    -- The UTC date of settlement, as 2026-01-31.
    day TEXT NOT NULL,
    player TEXT NOT NULL,
    table_id TEXT NOT NULL,
    currency TEXT NOT NULL,
    -- The members of promotions.daily_totals.Figures, as integers with a space between them.
    figures TEXT NOT NULL,
    PRIMARY KEY (day, player, table_id, currency)
);
