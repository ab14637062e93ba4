-- The modules' own stores in a game under way. A row is written only when its value changes.
CREATE TABLE module_values (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    module TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (game, module, key)
) STRICT;

-- The size of each inbox, so that no read counts what a thousand games left unread. An event may be in both
-- `events` and `monitor`, and `either` counts it once.
CREATE TABLE unread_counts (
    inbox TEXT PRIMARY KEY,
    events INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO unread_counts
    SELECT value, (SELECT count(*) FROM unread WHERE inbox = value)
    FROM json_each('["events", "monitor", "unannounced"]');
INSERT INTO unread_counts SELECT 'either', count(DISTINCT seq) FROM unread WHERE inbox != 'unannounced';

CREATE TRIGGER count_unread AFTER INSERT ON unread BEGIN
    UPDATE unread_counts SET events = events + 1 WHERE inbox = new.inbox;
    UPDATE unread_counts SET events = events + 1 WHERE inbox = 'either' AND new.inbox != 'unannounced'
        AND NOT EXISTS (SELECT 1 FROM unread WHERE seq = new.seq AND inbox NOT IN (new.inbox, 'unannounced'));
END;

CREATE TRIGGER count_read AFTER DELETE ON unread BEGIN
    UPDATE unread_counts SET events = events - 1 WHERE inbox = old.inbox;
    UPDATE unread_counts SET events = events - 1 WHERE inbox = 'either' AND old.inbox != 'unannounced'
        AND NOT EXISTS (SELECT 1 FROM unread WHERE seq = old.seq AND inbox NOT IN (old.inbox, 'unannounced'));
END;
