-- The modules' own stores in a game under way. A row is written only when its value changes.
CREATE TABLE module_values (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    module TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (game, module, key)
) STRICT;
