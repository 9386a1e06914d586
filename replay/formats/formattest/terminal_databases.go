package formattest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The tables of the terminal agents' databases.
const (
	OpenClawTables = `CREATE TABLE IF NOT EXISTS transcript_events (session_id, seq, event_json, event_zstd, PRIMARY KEY (session_id, seq));
		CREATE TABLE IF NOT EXISTS session_windows (session_id PRIMARY KEY, session_key, parent_session_key, created_at, updated_at,
			transcript_updated_at);
		CREATE TABLE IF NOT EXISTS session_nodes (session_key PRIMARY KEY, current_session_id, label, entry_json);
		CREATE TABLE IF NOT EXISTS trajectory_runtime_events (session_id, seq, run_id, event_json);`
	CrushTables = `CREATE TABLE IF NOT EXISTS sessions (id PRIMARY KEY, parent_session_id, title, cost);
		CREATE TABLE IF NOT EXISTS messages (id PRIMARY KEY, session_id, role, parts, model, created_at, updated_at, finished_at,
			is_summary_message);`
)

func databaseIn(t testing.TB, folder, name string) string {
	path := filepath.Join(folder, name)
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	return path
}

func listOf(items []string) string { return "[" + strings.Join(items, ",") + "]" }

// writeOpenClaw plants the token in another table, in a column that is not read, and in the trace of a run.
func writeOpenClaw(t testing.TB, folder string, turns []Turn) string {
	WriteIn(t, folder, "agents/main/agent/auth-profiles.json", decoy)
	path := databaseIn(t, folder, "agents/main/agent/openclaw-agent.sqlite")
	entries := each(turns, `{"type":"message","id":"u$N","timestamp":$AT,"message":{"role":"user","content":"$PROMPT"}},
		{"type":"message","id":"c$N","message":{"role":"assistant","stopReason":"toolUse",
		"content":[{"type":"toolCall","id":"c$N","name":"exec","arguments":{"command":"make"}}]}},
		{"type":"message","id":"r$N","message":{"role":"toolResult","toolCallId":"c$N","toolName":"exec","details":{"exitCode":2},
		"content":[{"type":"text","text":"$OUTPUT\n\n(Command exited with code 2)"}]}},
		{"type":"message","id":"a$N","message":{"role":"assistant","stopReason":"stop","content":[{"type":"text","text":"$ANSWER"}]}}`)
	header := `{"type":"session","version":4,"id":"` + EditorChat + `","cwd":"` + EditorProject + `"}`
	Exec(t, path, OpenClawTables+`CREATE TABLE IF NOT EXISTS auth_profile_store AS SELECT ?1 AS store_json;
		REPLACE INTO session_nodes VALUES ('agent:main:main', ?2, NULL, ?1);
		REPLACE INTO session_windows VALUES (?2, 'agent:main:main', NULL, 1, 1, 1);
		INSERT INTO trajectory_runtime_events VALUES (?2, 1, 'old',
			json_object('type', 'session.ended', 'data', json_object('externalAbort', 1, 'env', ?1)));
		REPLACE INTO transcript_events SELECT ?2, key, value, NULL FROM json_each(?3)`,
		EditorToken, EditorChat, listOf(slices.Insert(entries, 0, header)))
	return path
}

// writeCrush keeps the database outside its project, so only Crush's list leads to it.
func writeCrush(t testing.TB, folder string, turns []Turn) string {
	path := databaseIn(t, folder, "app/crush.db")
	WriteIn(t, folder, "crush.json", decoy)
	WriteIn(t, folder, "projects.json", `{"projects":[{"path":"`+EditorProject+`","data_dir":`+quoted(filepath.Dir(path))+`}]}`)
	messages := each(turns, `["u$N","user",$AT,[{"type":"text","data":{"text":"$PROMPT"}},{"type":"finish","data":{"reason":"stop"}}]],
		["c$N","assistant",$AT,[{"type":"tool_call","data":{"id":"c$N","name":"bash","input":"{\"command\":\"make\"}"}}]],
		["r$N","tool",$AT,[{"type":"tool_result","data":{"tool_call_id":"c$N","content":"$OUTPUT\nExit code 2\n\n<cwd>`+EditorProject+`</cwd>"}}]],
		["a$N","assistant",$AT,[{"type":"text","data":{"text":"$ANSWER"}},{"type":"finish","data":{"reason":"end_turn"}}]]`)
	Exec(t, path, CrushTables+`CREATE TABLE IF NOT EXISTS files AS SELECT ?2 AS session_id, ?1 AS content;
		REPLACE INTO sessions VALUES (?2, NULL, 'New Session', 0.0);
		REPLACE INTO messages SELECT value ->> 0, ?2, value ->> 1, value ->> 3, 'big', value ->> 2, value ->> 2, NULL, 0 FROM json_each(?3)`,
		EditorToken, EditorChat, listOf(messages))
	return path
}

func writeKilo(t testing.TB, folder string, turns []Turn) string {
	WriteIn(t, folder, "auth.json", decoy)
	path := databaseIn(t, folder, "kilo.db")
	messages := each(turns, `["m$ATa",$AT000,{"role":"user","time":{"created":$AT000}}],
		["m$ATb",$AT001,{"role":"assistant","parentID":"m$ATa","finish":"tool-calls","time":{"created":$AT001,"completed":$AT002}}],
		["m$ATc",$AT003,{"role":"assistant","parentID":"m$ATa","finish":"stop","time":{"created":$AT003,"completed":$AT004}}]`)
	parts := each(turns, `["p$ATa","m$ATa",{"type":"text","text":"$PROMPT"}],["p$ATb","m$ATb",{"type":"tool","tool":"bash","callID":"c$N",
		"state":{"status":"completed","input":{"command":"make"},"output":"$OUTPUT","metadata":{"exit":2}}}],
		["p$ATc","m$ATc",{"type":"text","text":"$ANSWER"}]`)
	Exec(t, path, `CREATE TABLE IF NOT EXISTS kilo_board (id); CREATE TABLE IF NOT EXISTS credential AS SELECT ?1 AS value;
		CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, project_id, parent_id, slug, directory, title, version, time_created, time_updated);
		CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, time_updated, data);
		CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, session_id, time_created, time_updated, data);
		CREATE INDEX IF NOT EXISTS part_by_message ON part (message_id);
		REPLACE INTO session VALUES (?2, 'p', NULL, 's', ?3, '', '7', 1, length(?4));
		REPLACE INTO message SELECT value ->> 0, ?2, value ->> 1, value ->> 1, value ->> 2 FROM json_each(?4);
		REPLACE INTO part SELECT value ->> 0, value ->> 1, ?2, 1, 1, value ->> 2 FROM json_each(?5)`,
		EditorToken, EditorChat, EditorProject, listOf(messages), listOf(parts))
	return path
}
