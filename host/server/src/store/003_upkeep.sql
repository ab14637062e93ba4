-- A pruned game keeps only its seats and their settlements.
ALTER TABLE games ADD COLUMN is_pruned INTEGER NOT NULL DEFAULT 0;
CREATE INDEX unpruned_games ON games (id) WHERE is_over AND NOT is_pruned;

-- The games that could not go on.
CREATE TABLE set_aside (
    game INTEGER PRIMARY KEY,
    cause TEXT NOT NULL,
    at_secs INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
