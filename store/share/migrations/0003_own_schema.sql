-- Times are Unix milliseconds. Schemas 1 and 2 were those of sessions.db, and had the first three tables already.

CREATE TABLE IF NOT EXISTS links (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    token      TEXT NOT NULL UNIQUE,
    session_id TEXT NOT NULL,    -- in archive.db; empty for an upload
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
CREATE INDEX IF NOT EXISTS links_by_session ON links (session_id);

-- It goes up with each snapshot.
ALTER TABLE links ADD COLUMN edition INTEGER NOT NULL DEFAULT 1;
-- Why its last attempt to follow the session failed.
ALTER TABLE links ADD COLUMN trouble TEXT NOT NULL DEFAULT '';
-- The owner has revoked it, and its team server has yet to agree.
ALTER TABLE links ADD COLUMN revoking INTEGER NOT NULL DEFAULT 0;

CREATE TABLE IF NOT EXISTS publishers (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL UNIQUE,
    token_hash BLOB NOT NULL UNIQUE, -- SHA-256
    created    INTEGER NOT NULL
);

-- The addresses that the server last ran with.
CREATE TABLE IF NOT EXISTS settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- A link's redacted session (member 0) and its subagents. Turns are derived when it is opened, so no change of rules touches this.
CREATE TABLE snapshots (
    link   INTEGER NOT NULL REFERENCES links ON DELETE CASCADE,
    member INTEGER NOT NULL,
    head   BLOB NOT NULL, -- MessagePack
    PRIMARY KEY (link, member)
) WITHOUT ROWID;

CREATE TABLE snapshot_chunks (
    link      INTEGER NOT NULL,
    member    INTEGER NOT NULL,
    first_seq INTEGER NOT NULL,
    data      BLOB NOT NULL, -- zstd of a chunk of events
    UNIQUE (link, member, first_seq),
    FOREIGN KEY (link, member) REFERENCES snapshots ON DELETE CASCADE
);
