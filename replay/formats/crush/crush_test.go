package crush_test

import (
	"path/filepath"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

func TestASessionWithASubagent(t *testing.T) {
	project := t.TempDir()
	path := filepath.Join(filepath.Dir(formattest.WriteIn(t, project, ".crush/init")), "crush.db")
	formattest.Exec(t, path, formattest.CrushTables+`INSERT INTO sessions VALUES ('s', NULL, 'Mine', 0.75), ('m$$a', 's', 'Look', 0.25);
		INSERT INTO messages SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, 'big', 1780000000, 1780000000, NULL, 0 FROM json_each(?)`, `[
		["u1","s","user",[{"type":"text","data":{"text":"Go"}}]],
		["m","s","assistant",[{"type":"tool_call","data":{"id":"a","name":"agent","input":"{\"prompt\":\"Look\"}"}},
			{"type":"tool_call","data":{"id":"e","name":"edit","input":"{\"file_path\":\"a\"}"}}]],
		["c","m$$a","user",[{"type":"text","data":{"text":"Look"}}]],
		["r","s","tool",[{"type":"tool_result","data":{"tool_call_id":"a","content":"Seen"}},
			{"type":"tool_result","data":{"tool_call_id":"e","metadata":"{\"old_content\":\"x\\n\",\"new_content\":\"y\\n\"}"}}]],
		["f","s","assistant",[{"type":"finish","data":{"reason":"error","message":"Bad Request","details":"No."}}]],
		["u2","s","user",[{"type":"text","data":{"text":"Stop"}}]],
		["h","s","assistant",[{"type":"text","data":{"text":"Half"}},{"type":"finish","data":{"reason":"canceled"}}]]]`)
	session := formattest.Session(t, path)
	formattest.Want(t, session, "prompt: Go | [2 calls] | failed: Bad Request: No.", "prompt: Stop | Half | interrupted")
	formattest.Equal(t, []any{session.Title, session.Dir, session.Added,
		formattest.Calls(session)[0].Outcome.Subagent, session.Subagents[0].ID},
		[]any{"Mine", project, 1, "m$$a", "m$$a"})
	// Only the subagent's cost is a turn's.
	spending := session.Spending()
	formattest.Equal(t, append(spending.ByTurn[0], spending.ByTurn[1]...), spending.Subagents)
	formattest.Equal(t, formattest.Spent(session), []replay.Usage{{Model: "big", USD: 0.75}})
}
