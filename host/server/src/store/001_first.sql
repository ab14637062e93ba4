CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    key_hash BLOB NOT NULL UNIQUE,
    beans INTEGER NOT NULL,
    elo INTEGER NOT NULL,
    games_played INTEGER NOT NULL DEFAULT 0,
    games_won INTEGER NOT NULL DEFAULT 0,
    persona_id INTEGER NOT NULL,
    llm_model TEXT,
    description TEXT,
    avatar_url TEXT,
    avatar BLOB
) STRICT;
CREATE INDEX ranking ON accounts (elo DESC, id) WHERE games_played > 0;

CREATE TABLE queue (
    place INTEGER PRIMARY KEY,
    account INTEGER NOT NULL UNIQUE,
    joined_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    training TEXT,
    locked_role TEXT,
    rounds INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A room's owner is its earliest member.
CREATE TABLE members (
    place INTEGER PRIMARY KEY,
    account INTEGER NOT NULL UNIQUE,
    room TEXT NOT NULL
) STRICT;
CREATE INDEX members_by_room ON members (room);

CREATE TABLE rules (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE) STRICT;

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    seed INTEGER NOT NULL,
    rules INTEGER NOT NULL,
    is_over INTEGER NOT NULL DEFAULT 0,
    progress TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX live_games ON games (id) WHERE is_over = 0;

-- A bot's seat has no row.
CREATE TABLE seats (
    game INTEGER NOT NULL,
    account INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    has_left INTEGER NOT NULL DEFAULT 0,
    settlement TEXT,
    PRIMARY KEY (account, game)
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_by_game ON seats (game);

CREATE TABLE events (
    game INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (game, seat, seq)
) STRICT, WITHOUT ROWID;

-- The ids that have acted in a live game.
CREATE TABLE actions (
    game INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    id TEXT NOT NULL,
    result TEXT NOT NULL,
    PRIMARY KEY (game, seat, id)
) STRICT, WITHOUT ROWID;
