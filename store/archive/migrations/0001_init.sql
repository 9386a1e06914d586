-- Times are Unix milliseconds. 64-bit hashes may be negative.

-- The token changes with every write that the cache must follow.
CREATE TABLE state (token INTEGER NOT NULL);
INSERT INTO state VALUES (random());

-- Where some bytes came from: a file, or one chat out of an export or a database.
CREATE TABLE sources (
    id      INTEGER PRIMARY KEY,
    path    TEXT NOT NULL,
    part    TEXT NOT NULL, -- empty for a whole transcript
    kind    TEXT NOT NULL,
    gone    INTEGER NOT NULL,
    dropped INTEGER NOT NULL,
    stamp   TEXT NOT NULL, -- tells a database's unchanged chats
    UNIQUE (path, part)
);
CREATE INDEX side_files_by_owner ON sources (part) WHERE kind = 'side';

-- A source's content. An append extends the newest version, and any other change adds one.
CREATE TABLE versions (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    source    INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    size      INTEGER NOT NULL,
    digest    INTEGER NOT NULL,
    modified  INTEGER NOT NULL,
    format    TEXT NOT NULL,
    converted INTEGER NOT NULL -- to turnfold/1, so that its agent cannot read it
);
CREATE INDEX versions_by_source ON versions (source);

-- Each run of bytes is stored once, however many versions hold it.
CREATE TABLE pieces (
    id   INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,      -- XXH3-128 of the bytes
    base INTEGER REFERENCES pieces, -- if set, its bytes are the raw dictionary of data
    data BLOB NOT NULL              -- zstd
);
CREATE INDEX pieces_by_base ON pieces (base) WHERE base IS NOT NULL;

CREATE TABLE version_pieces (
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    offset  INTEGER NOT NULL,
    piece   INTEGER NOT NULL REFERENCES pieces,
    PRIMARY KEY (version, offset)
) WITHOUT ROWID;
CREATE INDEX version_pieces_by_piece ON version_pieces (piece);

-- One conversation, however many sources hold it, with what the user did to it.
CREATE TABLE chats (
    key           INTEGER PRIMARY KEY AUTOINCREMENT,
    id            TEXT UNIQUE,   -- the agent's own, with a suffix after a clash; NULL once forgotten
    agent         TEXT NOT NULL,
    own_id        TEXT NOT NULL,
    parent_id     TEXT NOT NULL,
    named_by_file INTEGER NOT NULL,
    lead          INTEGER,       -- a hash of the first prompt and reply
    marks         BLOB NOT NULL, -- hashes that recognise a copy
    title_leaf    TEXT,          -- the record by which another file titles it
    starred       INTEGER NOT NULL DEFAULT 0,
    name          TEXT
);
CREATE INDEX chats_by_own_id ON chats (own_id);
CREATE INDEX chats_by_lead ON chats (lead) WHERE lead IS NOT NULL;

-- Which versions hold a part of which chat.
CREATE TABLE holdings (
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    chat    INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    name    TEXT NOT NULL,             -- a side file's path from its transcript's folder
    covered INTEGER NOT NULL DEFAULT 0, -- a later version shows all that this one does
    PRIMARY KEY (version, chat)
) WITHOUT ROWID;
CREATE INDEX holdings_by_chat ON holdings (chat);

-- A chat as a program that drove the agent knows it, and the ids that it has given for the agent's own.
-- The chat has the relay's agent and own_id until the agent's own record joins it.
CREATE TABLE relays (
    own_id   TEXT NOT NULL,
    agent    TEXT NOT NULL,
    original TEXT NOT NULL,
    chat     INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    PRIMARY KEY (own_id, agent, original)
) WITHOUT ROWID;
CREATE INDEX relays_by_original ON relays (original);
CREATE INDEX relays_by_chat ON relays (chat);

-- Ids that the first release gave to copies and versions, and those of chats that have become one.
CREATE TABLE aliases (
    id      TEXT PRIMARY KEY,
    chat    INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    version INTEGER REFERENCES versions ON DELETE SET NULL
) WITHOUT ROWID;

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
