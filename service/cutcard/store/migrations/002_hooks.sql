-- Partial, so that a bet does not pay for it: an event enters when a reader places it.
CREATE INDEX events_by_type ON events (type, position) WHERE position IS NOT NULL;

CREATE TABLE webhooks (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    url TEXT NOT NULL UNIQUE,
    -- Separated by spaces. Empty for every type.
    types TEXT NOT NULL,
    -- Why nothing is sent, where nothing is.
    disabled TEXT,
    -- The signing secrets, encrypted with this deck key.
    deck_key TEXT NOT NULL,
    secrets BYTES NOT NULL,
    -- Each event up to here has been delivered or is in the outbox. Later ones wait in the feed.
    position BIGINT NOT NULL,
    -- Counts of attempts.
    successes BIGINT NOT NULL DEFAULT 0,
    failures BIGINT NOT NULL DEFAULT 0,
    failing_since BIGINT,
    rests_until BIGINT NOT NULL DEFAULT 0,
    -- The one worker that sends to this receiver.
    lease_holder TEXT,
    lease_until BIGINT NOT NULL DEFAULT 0,
    time BIGINT NOT NULL
);

-- Events that are to be sent again.
CREATE TABLE webhook_outbox (
    webhook TEXT NOT NULL,
    position BIGINT NOT NULL,
    attempts INTEGER NOT NULL,
    -- Null once the retries have run out.
    due BIGINT,
    PRIMARY KEY (webhook, position)
);
CREATE INDEX webhook_outbox_by_due ON webhook_outbox (webhook, due, position) WHERE due IS NOT NULL;

CREATE TABLE webhook_attempts (
    webhook TEXT NOT NULL,
    succeeded INTEGER NOT NULL,
    -- Successes and failures are counted and pruned apart, so that a flood of one cannot hide the other.
    ordinal BIGINT NOT NULL,
    -- Its place among all of this webhook's attempts.
    seq BIGINT NOT NULL,
    event TEXT NOT NULL,
    type TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    status INTEGER,
    error TEXT,
    duration BIGINT NOT NULL,
    time BIGINT NOT NULL,
    PRIMARY KEY (webhook, succeeded, ordinal)
);
