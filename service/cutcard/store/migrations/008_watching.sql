-- How far the feed has been counted into the two tables that follow.
CREATE TABLE watched_feed (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    position BIGINT NOT NULL
);

CREATE TABLE event_counts (
    type TEXT PRIMARY KEY,
    events BIGINT NOT NULL
);

CREATE TABLE bet_returns (
    table_id TEXT NOT NULL,
    bet TEXT NOT NULL,
    currency TEXT NOT NULL,
    -- A JSON object of running sums. Each is an integer in quotes, since most pass 64 bits.
    sums TEXT NOT NULL,
    -- 'high' or 'low', from when the alarm is raised until the operator resets the sums.
    alarm TEXT,
    PRIMARY KEY (table_id, bet, currency)
);

-- Every process adds its requests here, so that any of them can answer for the whole house.
CREATE TABLE request_counts (
    method TEXT NOT NULL,
    route TEXT NOT NULL,
    status INTEGER NOT NULL,
    -- The upper bound of the histogram's bucket.
    within_ms BIGINT NOT NULL,
    requests BIGINT NOT NULL,
    microseconds BIGINT NOT NULL,
    PRIMARY KEY (method, route, status, within_ms)
);
