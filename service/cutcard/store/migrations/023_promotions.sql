-- The position of the event that this one is derived from. Its own `data` then holds only what that one lacks.
ALTER TABLE events ADD COLUMN source BIGINT;

-- The stretch of the feed that was counted before counting recorded events. It is read again to record them.
ALTER TABLE counting ADD COLUMN backfill_first BIGINT NOT NULL DEFAULT 1;
ALTER TABLE counting ADD COLUMN backfill_last BIGINT NOT NULL DEFAULT 0;
UPDATE counting SET backfill_last = position;

-- The right rate, and how many rows of `usd_rates` with its currency and start came before it.
-- Older revaluations need neither, since they lie within the backfill.
ALTER TABLE revaluations ADD COLUMN rate TEXT NOT NULL DEFAULT '0';
ALTER TABLE revaluations ADD COLUMN number BIGINT NOT NULL DEFAULT 0;

CREATE TABLE race_series (
    series TEXT PRIMARY KEY,
    repeats TEXT NOT NULL,
    -- The first race's times, from which the others' follow. With no start, each begins as the last ends.
    first_start BIGINT,
    first_end BIGINT NOT NULL,
    -- The newest race's number and id. The next is opened once that one has begun.
    newest BIGINT NOT NULL DEFAULT 0,
    newest_race TEXT,
    is_stopped INTEGER NOT NULL DEFAULT 0
);
ALTER TABLE races ADD COLUMN series TEXT;
ALTER TABLE races ADD COLUMN is_public INTEGER NOT NULL DEFAULT 0;
-- As it was created, for a repeat of that request.
ALTER TABLE races ADD COLUMN asked_public INTEGER NOT NULL DEFAULT 0;
CREATE INDEX races_by_series ON races (series) WHERE series IS NOT NULL;

CREATE TABLE referrer_terms (
    seq SERIAL_KEY,
    player TEXT NOT NULL REFERENCES players (id),
    -- Both are null where the referrer goes back to the house's terms.
    basis TEXT,
    share TEXT,
    starts BIGINT NOT NULL,
    time BIGINT NOT NULL
);
CREATE INDEX referrer_terms_by_start ON referrer_terms (player, starts, seq);
APPEND ONLY referrer_terms;
