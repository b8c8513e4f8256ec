-- No round that this rate values lies earlier in the feed.
ALTER TABLE usd_rates ADD COLUMN first_position BIGINT NOT NULL DEFAULT 1;
-- A correction is a further row with the same start. It names the row that it corrects, and the rate it replaces.
ALTER TABLE usd_rates ADD COLUMN corrects BIGINT;
ALTER TABLE usd_rates ADD COLUMN wrong TEXT;
CREATE INDEX usd_rates_corrections ON usd_rates (corrects) WHERE corrects IS NOT NULL;

-- The stretch of the feed whose rounds are still in the totals at a rate that has since been corrected.
CREATE TABLE revaluations (
    seq SERIAL_KEY,
    currency TEXT NOT NULL,
    -- The settlement times that the rate covers.
    starts BIGINT NOT NULL,
    ends BIGINT NOT NULL,
    -- The right rate less the wrong one.
    change TEXT NOT NULL,
    first_position BIGINT NOT NULL,
    last_position BIGINT NOT NULL
);

-- When the operator was told that it is over and waits for a rate.
ALTER TABLE periods ADD COLUMN delayed BIGINT;
-- It stays open until then, so that a first rate that valued its waiting rounds can be corrected.
ALTER TABLE periods ADD COLUMN held_until BIGINT NOT NULL DEFAULT 0;
-- When its winner's balance first had no room for it.
ALTER TABLE prizes ADD COLUMN delayed BIGINT;
