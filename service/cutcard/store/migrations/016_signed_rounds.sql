-- What a player's signed bet holds beyond the round's other columns. All are null in an unsigned round.
ALTER TABLE rounds ADD COLUMN play_key BYTES;
ALTER TABLE rounds ADD COLUMN reserved TEXT;
ALTER TABLE rounds ADD COLUMN nonce BYTES;
ALTER TABLE rounds ADD COLUMN bet_signature BYTES;
-- Null too until the player decides.
ALTER TABLE rounds ADD COLUMN decision_signature BYTES;
