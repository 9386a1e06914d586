-- Times are Unix milliseconds. Hashes are 64-bit and may be negative.

CREATE TABLE counters (
    revision      INTEGER NOT NULL, -- goes up with every write
    list_revision INTEGER NOT NULL, -- the last write that changed what the list can be filtered by
    session_key   INTEGER NOT NULL, -- the highest given out
    chunk_id      INTEGER NOT NULL, -- likewise
    searchable    INTEGER NOT NULL  -- the highest chunk id in the search index
);
INSERT INTO counters VALUES (0, 0, 0, 0, 0);

-- A file that was read, and where reading stopped.
CREATE TABLE sources (
    path     TEXT PRIMARY KEY,
    size     INTEGER NOT NULL,
    modified INTEGER NOT NULL, -- nanoseconds
    format   TEXT NOT NULL,
    version  INTEGER NOT NULL,
    problem  TEXT NOT NULL,
    offset   INTEGER NOT NULL,
    sample   INTEGER NOT NULL,
    unfinished INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE reader_states (
    path  TEXT NOT NULL UNIQUE,
    state BLOB NOT NULL -- s2
);

CREATE TABLE sessions (
    key         INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE, -- the agent's own, with a suffix after a clash
    agent       TEXT NOT NULL,
    own_id      TEXT NOT NULL,
    path        TEXT NOT NULL,
    parent_id   TEXT,
    parent_key  INTEGER,
    leaf        TEXT,
    archived    INTEGER NOT NULL DEFAULT 0,
    superseded  INTEGER NOT NULL DEFAULT 0, -- an earlier version that a re-read would have lost
    starred     INTEGER NOT NULL DEFAULT 0,
    name        TEXT,                       -- given by the user
    leaf_title  TEXT,                       -- given by another file
    head        BLOB NOT NULL,
    revision    INTEGER NOT NULL,
    -- The rest is derived from events.
    rules       INTEGER NOT NULL,
    all_turns   INTEGER NOT NULL,
    skipped     INTEGER NOT NULL,           -- damaged and unknown records
    origin      INTEGER NOT NULL,
    own_title   TEXT NOT NULL,
    title_rank  INTEGER NOT NULL,
    title       TEXT GENERATED ALWAYS AS (coalesce(name, iif(title_rank <= 1, leaf_title, NULL), own_title)),
    searchable_title TEXT,
    agent_name  TEXT NOT NULL,
    project     TEXT NOT NULL,
    branch      TEXT NOT NULL,
    models      TEXT NOT NULL,              -- each between newlines
    own_updated INTEGER NOT NULL,
    updated     INTEGER NOT NULL,           -- subagents included
    live_state  TEXT NOT NULL,
    quiet_state TEXT NOT NULL,
    summary     BLOB NOT NULL,
    usage       BLOB NOT NULL               -- subagents included
);
CREATE INDEX sessions_by_own_id ON sessions (own_id);
CREATE INDEX sessions_by_path ON sessions (path);
CREATE INDEX sessions_by_parent_id ON sessions (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX sessions_by_parent_key ON sessions (parent_key) WHERE parent_key IS NOT NULL;
CREATE INDEX sessions_by_leaf ON sessions (leaf) WHERE leaf IS NOT NULL;
CREATE INDEX sessions_listed ON sessions (updated, key) WHERE parent_key IS NULL AND all_turns > 0;
CREATE INDEX sessions_by_revision ON sessions (revision);
CREATE INDEX sessions_with_skips ON sessions (key) WHERE skipped > 0;
CREATE INDEX sessions_to_index ON sessions (key) WHERE title IS NOT searchable_title;

CREATE TABLE builders (
    session  INTEGER PRIMARY KEY,
    progress BLOB NOT NULL -- s2
);

-- Part 0 of a session's ledger is the one that can still change.
CREATE TABLE ledgers (
    id   INTEGER PRIMARY KEY, -- session << 32 | part
    data BLOB NOT NULL        -- s2
);

-- Events are the truth. A chunk holds a run of one session's.
CREATE TABLE chunks (
    id        INTEGER PRIMARY KEY,
    session   INTEGER NOT NULL,
    first_seq INTEGER NOT NULL,
    size      INTEGER NOT NULL -- before compression
);
CREATE INDEX chunks_by_seq ON chunks (session, first_seq);

CREATE TABLE chunk_data (
    id   INTEGER PRIMARY KEY,
    data BLOB NOT NULL -- s2 of events, each a uvarint length and MessagePack
);

-- A turn's outline is apart from its steps, so that listing turns stays cheap.
CREATE TABLE turns (
    session   INTEGER NOT NULL,
    n         INTEGER NOT NULL,
    id        TEXT NOT NULL,
    revision  INTEGER NOT NULL,
    first_seq INTEGER NOT NULL,
    number    INTEGER NOT NULL,
    label     TEXT NOT NULL,
    opener    TEXT NOT NULL,
    state     TEXT NOT NULL, -- once the session is quiet
    abandoned INTEGER NOT NULL,
    edits     INTEGER NOT NULL,
    steps     INTEGER NOT NULL,
    mark      INTEGER NOT NULL,
    reply     INTEGER NOT NULL,
    PRIMARY KEY (session, n)
) WITHOUT ROWID;
CREATE INDEX turns_by_id ON turns (session, id);

CREATE TABLE turn_data (
    id   INTEGER PRIMARY KEY, -- session << 32 | n
    data BLOB NOT NULL        -- s2
);

CREATE TABLE leaf_titles (
    leaf  TEXT PRIMARY KEY,
    title TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE forgotten (
    own_id TEXT NOT NULL,
    agent  TEXT NOT NULL,
    path   TEXT NOT NULL,
    origin INTEGER NOT NULL,
    PRIMARY KEY (own_id, agent, path)
) WITHOUT ROWID;

-- Each document is the distinct words of a chunk's prose (rowid id * 2) or of
-- the rest of it (id * 2 + 1). Phrases are checked against the events.
CREATE VIRTUAL TABLE chunk_words USING fts5 (
    words, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '+#'"
);
INSERT INTO chunk_words (chunk_words, rank) VALUES ('hashsize', 8388608), ('automerge', 16);

CREATE VIRTUAL TABLE title_words USING fts5 (
    words, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '+#'"
);
