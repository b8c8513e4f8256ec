-- When each player's cool-off and self-exclusion end. A time only ever moves later.
CREATE TABLE exclusions (
    player TEXT NOT NULL REFERENCES players (id),
    kind TEXT NOT NULL,
    until BIGINT NOT NULL,
    PRIMARY KEY (player, kind)
);
