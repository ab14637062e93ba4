-- "ccl1", so that another program's database is never taken for ours.
PRAGMA application_id = 1667460145;

CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id TEXT NOT NULL,
    seat INTEGER NOT NULL,
    started_ms INTEGER NOT NULL DEFAULT (CAST(unixepoch('subsec') * 1000 AS INTEGER)),
    ended_ms INTEGER,
    setup TEXT NOT NULL
) STRICT;

-- Apart from `games`, because it is rewritten at every commit and a setup is large.
CREATE TABLE progress (
    game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    checkpoint TEXT,
    latest_state TEXT,
    -- The state that the game's last row in `states` leads to.
    history_state TEXT
) STRICT;

CREATE TABLE states (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    patch TEXT NOT NULL
) STRICT;
CREATE INDEX states_by_game ON states (game);

CREATE TABLE log (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    entry BLOB NOT NULL
) STRICT;
CREATE INDEX log_by_game ON log (game);

CREATE TABLE events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    game INTEGER REFERENCES games ON DELETE CASCADE,
    source TEXT NOT NULL,
    class TEXT NOT NULL,
    stored_ms INTEGER NOT NULL DEFAULT (CAST(unixepoch('subsec') * 1000 AS INTEGER)),
    type TEXT NOT NULL,
    tick INTEGER NOT NULL,
    fields TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_game ON events (game);
CREATE INDEX visible_events ON events (seq) WHERE class != 'internal';
CREATE INDEX visible_events_by_type ON events (type) WHERE class != 'internal';

CREATE TABLE unread (
    inbox TEXT NOT NULL,
    seq INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    PRIMARY KEY (inbox, seq)
) STRICT, WITHOUT ROWID;
CREATE INDEX unread_by_seq ON unread (seq);

CREATE TABLE consumers (
    name TEXT PRIMARY KEY,
    id TEXT NOT NULL DEFAULT (lower(hex(randomblob(8)))),
    acknowledged INTEGER NOT NULL,
    offered INTEGER NOT NULL
) STRICT;

CREATE TABLE named_values (
    key TEXT PRIMARY KEY,
    game INTEGER REFERENCES games ON DELETE CASCADE,
    value TEXT NOT NULL
) STRICT;
CREATE INDEX named_values_by_game ON named_values (game);
