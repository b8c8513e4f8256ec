-- How far this store has come. The keys folder keeps a copy of `ticks`, so a store that goes back is noticed.
CREATE TABLE high_water (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    ticks BIGINT NOT NULL,
    -- PostgreSQL's timeline at the last tick. Promoting a standby starts a new one.
    timeline TEXT,
    -- Set where a standby that has this tick lacks no later commit that anybody was told of.
    survives_failover INTEGER NOT NULL,
    -- The last event when the store was found to have gone back. What it lost comes after that one.
    stale_after BIGINT
);
INSERT INTO high_water (only_row, ticks, survives_failover) VALUES (1, 0, 0);
