-- Both databases have one schema. shares.db keeps each snapshot as a session
-- whose path is "share/<link id>", and uses the next three tables.

CREATE TABLE links (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    token      TEXT NOT NULL UNIQUE,
    session_id TEXT NOT NULL,    -- in sessions.db; empty for an upload
    publisher  INTEGER NOT NULL, -- 0 for the owner
    server     TEXT NOT NULL,    -- the team server that holds the snapshot; empty for this one
    url        TEXT NOT NULL,    -- as that server gave it
    title      TEXT NOT NULL,    -- redacted
    content    TEXT NOT NULL,
    turns      TEXT NOT NULL,
    follow     INTEGER NOT NULL,
    created    INTEGER NOT NULL,
    updated    INTEGER NOT NULL,
    expires    INTEGER NOT NULL, -- 0 for never
    views      INTEGER NOT NULL DEFAULT 0,
    -- The session's revision in the snapshot, and whether it was live then.
    revision   INTEGER NOT NULL,
    was_live   INTEGER NOT NULL
);
CREATE INDEX links_by_session ON links (session_id);

CREATE TABLE publishers (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL UNIQUE,
    token_hash BLOB NOT NULL UNIQUE, -- SHA-256
    created    INTEGER NOT NULL
);

-- In shares.db, the address that links start with. In sessions.db, which is
-- private anyway, each link's words to hide and each team server's token.
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
