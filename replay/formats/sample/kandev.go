package sample

// KandevTables makes the tables of kandev's database that hold chats, with one session, "k".
const KandevTables = `
CREATE TABLE tasks (id TEXT, title TEXT, is_ephemeral INTEGER, metadata TEXT);
CREATE TABLE task_sessions (id TEXT, task_id TEXT, state TEXT, error_message TEXT, agent_profile_snapshot TEXT, metadata TEXT,
	tokens_in INTEGER, tokens_out INTEGER, cost_subcents INTEGER);
CREATE TABLE task_environments (task_id TEXT, workspace_path TEXT, worktree_branch TEXT);
CREATE TABLE task_session_turns (id TEXT, task_session_id TEXT, started_at TIMESTAMP, completed_at TIMESTAMP);
CREATE TABLE task_session_messages (id TEXT, task_session_id TEXT, turn_id TEXT, author_type TEXT, type TEXT, content TEXT,
	metadata TEXT, created_at TIMESTAMP);
CREATE TABLE executors_running (session_id TEXT, resume_token TEXT, metadata TEXT);
INSERT INTO tasks VALUES ('task', 'Fix the cart', 0, '{}');
INSERT INTO task_environments VALUES ('task', '/src/shop', 'cart');
INSERT INTO task_sessions VALUES ('k', 'task', 'WAITING_FOR_INPUT', '', '{"model":"big"}', '{}', 0, 0, 0);
`

// KandevRow adds a message to session "k", given its turn, author, type, content and metadata. Each is a second after the last.
const KandevRow = `
INSERT INTO task_session_messages SELECT 'm' || count(*), 'k', ?1, ?2, ?3, ?4, ?5,
	datetime('2026-05-01 10:00', count(*) || ' seconds') || '.5+00:00' FROM task_session_messages;
INSERT INTO task_session_turns SELECT ?1, 'k', max(created_at), '2026-05-01 11:00:00+00:00' FROM task_session_messages
	HAVING ?1 NOT IN (SELECT id FROM task_session_turns);
`
