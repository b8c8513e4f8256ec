-- The entry's digest, which covers the digest of the player's entry before it.
ALTER TABLE ledger ADD COLUMN hash BYTES;
-- A deposit's, on its credit and its reversal.
ALTER TABLE ledger ADD COLUMN reference TEXT;

-- The stakes of the player's unfinished rounds, and what they owe, so that a statement adds up no entries.
ALTER TABLE balances ADD COLUMN in_play TEXT NOT NULL DEFAULT '0';
ALTER TABLE balances ADD COLUMN debt TEXT NOT NULL DEFAULT '0';

ALLOW CHANGES ledger;
UPDATE ledger SET reference = (SELECT reference FROM deposits WHERE id = subject)
WHERE cause IN ('deposit', 'deposit-reversal');
-- Here store/entry_hashes.py fills in the other new columns.
APPEND ONLY ledger;
