-- All of this is derived from archive.db. Times are Unix milliseconds, and 64-bit hashes may be negative.

CREATE TABLE state (
    revision      INTEGER NOT NULL, -- goes up with every write
    list_revision INTEGER NOT NULL, -- the last write that changed what the list can be filtered by
    epoch         INTEGER NOT NULL, -- goes up when something that was read must be read again
    chunk_id      INTEGER NOT NULL, -- the highest given out, to a chunk or a title
    titled        INTEGER NOT NULL, -- the last revision whose sessions have their rows in titles
    archive_token INTEGER NOT NULL, -- the archive's, when the two were last in step
    schema        INTEGER NOT NULL  -- a hash of this file
);

-- An agent's file as it was when last looked at.
CREATE TABLE files (
    path     TEXT PRIMARY KEY,
    size     INTEGER NOT NULL,
    modified INTEGER NOT NULL, -- nanoseconds
    stamp    TEXT NOT NULL,
    problem  TEXT NOT NULL,
    withheld INTEGER NOT NULL  -- it holds a forgotten chat
) WITHOUT ROWID;
CREATE INDEX files_with_problems ON files (path) WHERE problem <> '';

-- The files beside a transcript that its reader asked for. The size of a missing one is -1.
CREATE TABLE side_files (
    version  INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    path     TEXT NOT NULL,
    size     INTEGER NOT NULL,
    modified INTEGER NOT NULL, -- nanoseconds
    PRIMARY KEY (version, path)
) WITHOUT ROWID;
CREATE INDEX side_files_by_path ON side_files (path);

-- A version in the archive that has been read, and where reading stopped.
CREATE TABLE versions (
    id         INTEGER PRIMARY KEY,
    source     INTEGER NOT NULL,
    path       TEXT NOT NULL,
    digest     INTEGER NOT NULL,
    modified   INTEGER NOT NULL,
    present    INTEGER NOT NULL,
    dropped    INTEGER NOT NULL,
    retired    INTEGER NOT NULL, -- it was replaced before it reached the archive
    stamp      TEXT NOT NULL,
    problem    TEXT NOT NULL,
    format     TEXT NOT NULL,
    offset     INTEGER NOT NULL,
    unfinished INTEGER NOT NULL,
    state      BLOB              -- s2
);
CREATE INDEX versions_by_source ON versions (source);
CREATE INDEX versions_with_problems ON versions (id) WHERE problem <> '';

-- A chat, as the best of its copies has it.
CREATE TABLE sessions (
    key         INTEGER PRIMARY KEY, -- the archive's
    id          TEXT NOT NULL UNIQUE,
    agent       TEXT NOT NULL,
    own_id      TEXT NOT NULL,
    machine     TEXT NOT NULL,       -- empty for this one
    duplicate_of INTEGER,            -- another machine's session that holds all that this one does
    parent_id   TEXT,
    parent_key  INTEGER REFERENCES sessions ON DELETE SET NULL,
    version     INTEGER NOT NULL,    -- the copy that is shown
    edition     INTEGER NOT NULL,    -- the last revision that changed more than the end
    revision    INTEGER NOT NULL,
    archived    INTEGER NOT NULL,
    starred     INTEGER NOT NULL,
    name        TEXT,                -- given by the user
    leaf        TEXT,
    title_leaf  TEXT,
    leaf_title  TEXT,                -- given by another file
    own_title   TEXT NOT NULL,
    title_rank  INTEGER NOT NULL,
    title       TEXT GENERATED ALWAYS AS (coalesce(name, iif(title_rank <= 1, leaf_title, NULL), own_title)),
    all_turns   INTEGER NOT NULL,
    skipped     INTEGER NOT NULL,    -- damaged and unknown records
    agent_name  TEXT NOT NULL,
    place       INTEGER NOT NULL,
    project     TEXT NOT NULL,       -- the label of its place
    branch      TEXT NOT NULL,
    models      TEXT NOT NULL,       -- each between newlines
    tools       TEXT NOT NULL,       -- the names and kinds of those that it called, likewise
    own_updated INTEGER NOT NULL,
    updated     INTEGER NOT NULL,    -- subagents included
    started     INTEGER NOT NULL,    -- subagents included
    active      TEXT NOT NULL,       -- a JSON list of [first, last]: its own stretches of activity
    frozen      INTEGER NOT NULL,    -- it is an export, whose clock has stopped
    live_state  TEXT NOT NULL,
    quiet_state TEXT NOT NULL,
    final_state TEXT NOT NULL, -- once the agent no longer has the session
    unsettled   INTEGER NOT NULL,    -- it may be running, or need its user
    reach       INTEGER NOT NULL,    -- how far it has got
    seen        INTEGER NOT NULL,    -- how far the user has read
    dismissed   TEXT NOT NULL,
    own_added   INTEGER NOT NULL,    -- lines
    own_removed INTEGER NOT NULL,
    added       INTEGER NOT NULL,    -- subagents included
    removed     INTEGER NOT NULL,
    latest      BLOB NOT NULL,
    head        BLOB NOT NULL,
    summary     BLOB NOT NULL,
    usage       BLOB NOT NULL        -- subagents included
);
CREATE INDEX sessions_by_own_id ON sessions (own_id);
CREATE INDEX sessions_by_parent_id ON sessions (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX sessions_by_parent_key ON sessions (parent_key, models, tools) WHERE parent_key IS NOT NULL;
CREATE INDEX sessions_fed ON sessions (machine) WHERE machine <> '';
CREATE INDEX sessions_by_place ON sessions (place);
CREATE INDEX sessions_by_leaf ON sessions (leaf) WHERE leaf IS NOT NULL;
CREATE INDEX sessions_by_title_leaf ON sessions (title_leaf) WHERE title_leaf IS NOT NULL;
-- It holds what filters look at, so that one which matches little reads no session's row.
CREATE INDEX sessions_listed ON sessions (
    updated, key, started, starred, archived, project, agent, agent_name, branch, models, live_state, quiet_state, final_state,
    machine, duplicate_of, parent_id, reach, seen, tools
) WHERE parent_key IS NULL AND all_turns > 0;
CREATE INDEX sessions_unsettled ON sessions (updated) WHERE unsettled;
CREATE INDEX sessions_unread ON sessions (key) WHERE reach > seen AND parent_id IS NULL;
CREATE INDEX sessions_starred ON sessions (updated, key) WHERE starred;
CREATE INDEX sessions_without_turns ON sessions (key) WHERE parent_key IS NULL AND all_turns = 0;
CREATE INDEX sessions_by_revision ON sessions (revision);
CREATE INDEX sessions_with_skips ON sessions (updated) WHERE skipped > 0;

-- A project.Place that some session has.
CREATE TABLE places (
    id      INTEGER PRIMARY KEY,
    machine TEXT NOT NULL,
    root    TEXT NOT NULL,
    kind    INTEGER NOT NULL,
    hint    TEXT NOT NULL,
    project TEXT NOT NULL,
    UNIQUE (root, kind, hint, machine)
);

-- A chat as one version has it.
CREATE TABLE copies (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    own_id  TEXT NOT NULL,
    turns   INTEGER NOT NULL,
    newest  INTEGER NOT NULL, -- the time of the last thing said or done
    frozen  INTEGER NOT NULL,
    weight  INTEGER NOT NULL, -- bytes of content
    streamed INTEGER NOT NULL,
    files   INTEGER NOT NULL, -- those that were read for it, if it continues any
    relayed TEXT,             -- the surface, if the copy is from a program that drove the agent
    waits   INTEGER NOT NULL, -- its last turn waits for an answer
    PRIMARY KEY (session, version)
) WITHOUT ROWID;
CREATE INDEX copies_by_version ON copies (version);

-- What agents' processes say of their sessions. It is the one thing here that the archive does not give.
CREATE TABLE statuses (
    agent    TEXT NOT NULL,
    own_id   TEXT NOT NULL,
    machine  TEXT NOT NULL,
    activity TEXT NOT NULL,
    until    INTEGER NOT NULL, -- a later record outdates it
    PRIMARY KEY (own_id, agent, machine)
) WITHOUT ROWID;

-- What a session's builder needs to go on.
CREATE TABLE builders (
    session  INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    progress BLOB NOT NULL -- s2
);

-- Part 0 of a session's ledger is the one that can still change.
CREATE TABLE ledgers (
    id   INTEGER PRIMARY KEY, -- session << 32 | part
    data BLOB NOT NULL        -- s2
);

CREATE TABLE turns (
    id        INTEGER PRIMARY KEY, -- session << 32 | n
    name      TEXT NOT NULL,
    revision  INTEGER NOT NULL,
    hash      INTEGER NOT NULL,    -- of it and its events; 0 after an append
    first_seq INTEGER NOT NULL,
    edits     INTEGER NOT NULL,
    number    INTEGER NOT NULL,
    label     TEXT NOT NULL,
    opener    TEXT NOT NULL,
    state     TEXT NOT NULL,       -- once the session is quiet
    abandoned INTEGER NOT NULL,
    data      BLOB NOT NULL        -- s2
);
CREATE INDEX turns_by_name ON turns (id >> 32, name);

-- The files that each turn changed. A subagent's are under its own key.
CREATE TABLE edits (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    turn    INTEGER NOT NULL, -- its n
    path    TEXT NOT NULL,    -- with forward slashes, and joined to the session's folder
    name    TEXT NOT NULL,    -- the path's last element in lower case, to find a path by its end
    PRIMARY KEY (session, turn, path)
) WITHOUT ROWID;
CREATE INDEX edits_by_name ON edits (name);

-- The commits and pull requests that each turn made.
CREATE TABLE deliveries (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    turn    INTEGER NOT NULL, -- its n
    step    INTEGER NOT NULL,
    ref     TEXT NOT NULL,    -- the hash or the URL in lower case, or ''
    name    TEXT NOT NULL,
    PRIMARY KEY (session, turn, step, ref, name)
) WITHOUT ROWID;
CREATE INDEX deliveries_by_ref ON deliveries (ref);

-- A run of a session's events. Those of a copy that is not shown are only the events that the shown one lacks.
CREATE TABLE chunks (
    id        INTEGER PRIMARY KEY,
    session   INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    version   INTEGER NOT NULL, -- 0 for the copy that is shown
    first_seq INTEGER NOT NULL,
    size      INTEGER NOT NULL, -- before compression
    hash      INTEGER NOT NULL
);
CREATE INDEX chunks_by_seq ON chunks (session, version, first_seq);

CREATE TABLE chunk_data (
    id    INTEGER PRIMARY KEY, -- the chunk's
    marks BLOB NOT NULL,       -- a hash of each text and image
    data  BLOB NOT NULL        -- s2
);

CREATE TABLE leaf_titles (
    leaf    TEXT NOT NULL,
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    title   TEXT NOT NULL,
    PRIMARY KEY (leaf, version)
) WITHOUT ROWID;
CREATE INDEX leaf_titles_by_version ON leaf_titles (version);

-- A session's title as search has it. Another title gets another id.
CREATE TABLE titles (
    id      INTEGER PRIMARY KEY,
    session INTEGER NOT NULL UNIQUE REFERENCES sessions ON DELETE CASCADE,
    text    TEXT NOT NULL
);

-- All that is searched. Without the cast, SQLite would sort it to give it in order.
CREATE VIEW texts AS
    SELECT id, session, size, 0 AS is_title FROM chunks
    UNION ALL SELECT id, session, CAST(octet_length(text) AS INTEGER), 1 FROM titles;

-- The search index of the texts with ids from first to last. Phrases are checked against the events.
CREATE TABLE segments (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    first    INTEGER NOT NULL,
    last     INTEGER NOT NULL,
    texts    INTEGER NOT NULL, -- those that are still there
    size     INTEGER NOT NULL, -- of those
    dropped  INTEGER NOT NULL, -- those that were deleted, whose words it still has
    outdated INTEGER NOT NULL  -- those words must go
);

CREATE TABLE segment_blocks (
    id   INTEGER PRIMARY KEY, -- segment << 24 | block
    data BLOB NOT NULL
);

-- A foreign key can reach neither a range nor a packed id.
CREATE TRIGGER segment_deleted AFTER DELETE ON segments BEGIN
    DELETE FROM segment_blocks WHERE id >= old.id << 24 AND id < (old.id + 1) << 24;
END;

CREATE TRIGGER title_deleted AFTER DELETE ON titles BEGIN
    UPDATE segments SET texts = texts - 1, size = size - octet_length(old.text), dropped = dropped + 1 WHERE old.id BETWEEN first AND last;
END;

CREATE TRIGGER chunk_deleted AFTER DELETE ON chunks BEGIN
    UPDATE segments SET texts = texts - 1, size = size - old.size, dropped = dropped + 1 WHERE old.id BETWEEN first AND last;
    DELETE FROM chunk_data WHERE id = old.id;
END;

CREATE TRIGGER session_deleted AFTER DELETE ON sessions BEGIN
    DELETE FROM turns WHERE id >= old.key << 32 AND id < (old.key + 1) << 32;
    DELETE FROM ledgers WHERE id >= old.key << 32 AND id < (old.key + 1) << 32;
END;
