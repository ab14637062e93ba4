CREATE TABLE spectators (
    id INTEGER PRIMARY KEY,
    token_hash BLOB NOT NULL UNIQUE,
    account INTEGER NOT NULL,
    issued_secs INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE INDEX spectators_by_account ON spectators (account);

-- What the spectator page shows. The audience is a seat, or 0 for the reel with everything.
CREATE TABLE reels (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL,
    audience INTEGER NOT NULL,
    entries TEXT NOT NULL
) STRICT;
CREATE INDEX reels_by_game ON reels (game, audience);
