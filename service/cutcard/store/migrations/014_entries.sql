-- An entry's place among its player's entries, from 1 with no gaps.
ALTER TABLE ledger ADD COLUMN number BIGINT NOT NULL DEFAULT 0;
-- Above zero only where reconciliation had to correct a step, or take it again.
ALTER TABLE ledger ADD COLUMN attempt BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ledger ADD COLUMN reason TEXT;

ALLOW CHANGES ledger;
UPDATE ledger SET number = numbered.number, attempt = numbered.attempt, reason = CASE cause
    WHEN 'adjustment' THEN (SELECT reason FROM adjustments WHERE id = subject)
    WHEN 'deposit-reversal' THEN (SELECT reason FROM deposits WHERE id = subject)
    WHEN 'withdrawal-release' THEN (SELECT reason FROM withdrawals WHERE id = subject)
    WHEN 'reversal' THEN (SELECT reason FROM reversals WHERE round = subject)
    WHEN 'void' THEN (SELECT reason FROM voids WHERE round = subject)
END FROM (
    SELECT seq, ROW_NUMBER() OVER (PARTITION BY player ORDER BY seq) AS number,
        ROW_NUMBER() OVER (PARTITION BY subject, currency, cause ORDER BY seq) - 1 AS attempt
    FROM ledger
) AS numbered WHERE ledger.seq = numbered.seq;
APPEND ONLY ledger;

UPDATE play_counted SET ledger_seq =
    (SELECT COUNT(*) FROM ledger WHERE ledger.player = play_counted.player AND seq <= ledger_seq);
ALTER TABLE play_counted RENAME COLUMN ledger_seq TO entry_number;

DROP INDEX ledger_by_player;
CREATE UNIQUE INDEX ledger_by_number ON ledger (player, number);
CREATE UNIQUE INDEX ledger_by_origin ON ledger (subject, currency, cause, attempt);
CREATE INDEX ledger_debts ON ledger (player, number) WHERE legs LIKE '%"shortfall"%';

-- A JSON list of the ledger entries that the event's change made. Null for an event that 1.0.0 wrote.
ALTER TABLE events ADD COLUMN entries TEXT;

-- The events of this epoch are those with a higher `seq`, up to the next epoch's.
ALTER TABLE epochs ADD COLUMN after_event BIGINT NOT NULL DEFAULT 0;
UPDATE epochs SET after_event = restored.seq - 1 FROM (
    SELECT seq, ROW_NUMBER() OVER (ORDER BY seq) AS number FROM events WHERE type = 'house.restored'
) AS restored
WHERE restored.number = (SELECT COUNT(*) FROM epochs AS earlier WHERE earlier.epoch < epochs.epoch);

ALTER TABLE adjustments ADD COLUMN repays_debt INTEGER NOT NULL DEFAULT 0;
ALTER TABLE withdrawals ADD COLUMN times_reopened BIGINT NOT NULL DEFAULT 0;

-- Withdrawals that were cancelled in this freeze to fund another payment. A replay may find its real funds.
CREATE TABLE displaced_withdrawals (withdrawal TEXT PRIMARY KEY);

-- Set where the lost store had booked this itself, so that it is no part of what this restore has to recover.
ALTER TABLE reconciliations ADD COLUMN is_replayed INTEGER NOT NULL DEFAULT 0;

-- What replayed events say of rounds: that one was settled, expired or reversed after the backup.
CREATE TABLE lost_results (
    id TEXT PRIMARY KEY,
    round TEXT NOT NULL,
    state TEXT NOT NULL,
    player TEXT NOT NULL REFERENCES players (id),
    currency TEXT NOT NULL,
    -- The changes to these two accounts. The player's is the opposite of their sum.
    house TEXT NOT NULL,
    charity TEXT NOT NULL,
    -- Its turnover for promotions, and when it settled or expired.
    counted TEXT NOT NULL,
    settled BIGINT NOT NULL,
    UNIQUE (round, state)
);
CREATE INDEX lost_results_by_player ON lost_results (player, settled);
APPEND ONLY lost_results;
