CREATE TABLE giveaways (
    seq SERIAL_KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    currency TEXT NOT NULL,
    -- A JSON list of amounts, first place first.
    prizes TEXT NOT NULL,
    beacon BIGINT NOT NULL,
    reference TEXT UNIQUE,
    -- Null where it was to start at once.
    asked_start BIGINT,
    -- The end of the last day that has been opened.
    opened_until BIGINT NOT NULL,
    state TEXT NOT NULL
);
CREATE INDEX giveaways_active ON giveaways (opened_until) WHERE state = 'active';

-- One day of a giveaway. Its signed statements are JSON, as they are published.
CREATE TABLE draws (
    id TEXT PRIMARY KEY REFERENCES periods (id),
    giveaway TEXT NOT NULL REFERENCES giveaways (id),
    stage TEXT NOT NULL,
    -- Both are null once the seed is revealed, or will never be used.
    deck_key TEXT,
    secret BYTES,
    -- The last player whose total has been copied to draw_entries.
    copied_through TEXT NOT NULL DEFAULT '',
    -- Until the list is frozen, a recent sum of the period's totals, kept for days too long to sum on request.
    entrants BIGINT NOT NULL DEFAULT 0,
    tickets TEXT NOT NULL DEFAULT '0',
    opening TEXT NOT NULL,
    list TEXT,
    -- The result, or the cancellation.
    ending TEXT
);
CREATE INDEX draws_by_giveaway ON draws (giveaway);
CREATE INDEX draws_by_stage ON draws (stage);

-- Puts a day's entrants in the list's order, and leads from a winning pseudonym back to its player.
CREATE TABLE draw_entries (
    draw TEXT NOT NULL REFERENCES draws (id),
    pseudonym TEXT NOT NULL,
    player TEXT NOT NULL,
    tickets TEXT NOT NULL,
    PRIMARY KEY (draw, pseudonym)
);

-- A page is published only if its draw's list names it.
CREATE TABLE draw_pages (
    draw TEXT NOT NULL REFERENCES draws (id),
    digest TEXT NOT NULL,
    tickets TEXT NOT NULL,
    signed TEXT NOT NULL,
    PRIMARY KEY (draw, digest)
);
