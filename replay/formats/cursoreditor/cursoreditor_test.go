package cursoreditor_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/formattest"
	"turnfold/store/disk"
)

func put(t *testing.T, path, key string, value any) {
	formattest.Exec(t, path, formattest.CursorTables+`INSERT INTO cursorDiskKV VALUES (?1, ?2)`, key, value)
}

// write adds a chat. Its list of messages ends with one that has no row.
func write(t *testing.T, path, id, about string, bubbles ...string) {
	listed := ""
	for i, bubble := range bubbles {
		put(t, path, fmt.Sprint("bubbleId:", id, ":", i), fmt.Sprintf(`{"bubbleId":"%s%d",%s}`, id, i, bubble))
		listed += fmt.Sprintf(`{"bubbleId":"%d"},`, i)
	}
	put(t, path, "composerData:"+id, `{`+about+`,"text":"a draft","fullConversationHeadersOnly":[`+listed+`{"bubbleId":"lost"}]}`)
}

func user(text string) string  { return `"type":1,"text":"` + text + `"` }
func agent(text string) string { return `"type":2,"text":"` + text + `"` }

func call(name, status, parameters, result string) string {
	return fmt.Sprintf(`"type":2,"toolFormerData":{"name":%q,"status":%q,"params":%q,"result":%q}`, name, status, parameters, result)
}

func newDatabase(t *testing.T) string { return filepath.Join(t.TempDir(), "state.vscdb") }

func TestAChat(t *testing.T) {
	path := newDatabase(t)
	put(t, path, "composer.content.a", `{"a": 1}`)
	put(t, path, "composer.content.b", `{"a": 2}`)
	put(t, path, "bubbleId:c:unlisted", `{`+user("Taken back")+`}`)
	put(t, path, "composerData:null", nil)
	write(t, path, "sub", `"subagentInfo":{"parentComposerId":"c"}`, user("Look"))
	write(t, path, "c", `"status":"aborted","name":"Named","modelConfig":{"modelName":"big"}`,
		user("Fix"), call("edit_file_v2", "completed", `{"relativeWorkspacePath":"a"}`, `{"beforeContentId":"composer.content.a","afterContentId":"composer.content.b"}`),
		call("search_replace", "completed", `{"file_path":"b"}`, `{"diff":{"chunks":[{"diffString":"  k\n- x\n+ y","oldStart":3,"oldLines":2,"newStart":3,"newLines":2}]}}`),
		call("ask_question", "completed", `{"questions":[{"id":"q","prompt":"Which?","options":[{"id":"o","label":"A"}]}]}`,
			`{"answers":[{"questionId":"q","selectedOptionIds":["o"]}]}`),
		`"type":2,"toolFormerData":{"additionalData":{}}`, agent("Fixed.")+`,"tokenCount":{"inputTokens":9,"outputTokens":2}`,
		user("More"), agent("")+`,"errorDetails":{"message":"Limit"}`, user("Story"), agent("Once"))
	session := formattest.Session(t, path)
	formattest.Want(t, session, "prompt: Fix | [2 calls] | <question> | Fixed. | answered",
		"prompt: More | failed: Limit", "prompt: Story | Once | interrupted")
	calls := formattest.Calls(session)
	formattest.Equal(t, []any{calls[0].Tool.Diffs[0].Patch, calls[1].Tool.Diffs[0].Patch, calls[2].Outcome.Answers},
		[]any{"@@ -1 +1 @@\n-{\"a\": 1}\n+{\"a\": 2}\n", "@@ -3,2 +3,2 @@\n k\n-x\n+y\n", []replay.Answer{{Question: "Which?", Text: "A"}}})
	formattest.Equal(t, formattest.Spent(session), []replay.Usage{{Model: "big", Tokens: replay.Tokens{Input: 9, Output: 2}}})
	formattest.Equal(t, []any{session.Title, len(session.Subagents), len(formats.Resume(session.Head))}, []any{"Named", 1, 0})
}

func TestARunningTurnIsSavedAsAborted(t *testing.T) {
	path := newDatabase(t)
	write(t, path, "c", `"status":"aborted"`, user("Build"), call("run_terminal_cmd", "loading", `{"command":"make"}`, ""))
	formattest.Exec(t, path, `CREATE TABLE composerHeaders (composerId, value);
		INSERT INTO composerHeaders VALUES ('c', '{"unfinishedRunAt":5,"workspaceIdentifier":{"uri":{"path":"/p"}}}')`)
	session := formattest.Session(t, path)
	formattest.Equal(t, []any{formattest.Sketch(session, true), session.Dir}, []any{[]string{"prompt: Build | [1 calls] | running"}, "/p"})
}

func TestTheChatsOfAWorkspace(t *testing.T) {
	folder := filepath.Dir(formattest.Write(t, "workspaceStorage/w/workspace.json", `{"folder":"file:///c%3A/p"}`))
	path := filepath.Join(folder, "state.vscdb")
	formattest.Exec(t, path, formattest.CursorTables+`INSERT INTO ItemTable VALUES ('composer.composerData', ?1), ('workbench.panel.aichat.view.aichat.chatdata', ?2)`,
		`{"allComposers":[{"composerId":"head"},{"composerId":"a","conversation":[{`+user("One")+`},{`+agent("1.")+`}]}]}`,
		`{"tabs":[{"tabId":"b","bubbles":[{"type":"user","text":"Two"},{"type":"ai","text":"2."},{"type":"user"}]}]}`)
	var got []string
	for _, session := range formattest.Sessions(t, path) {
		got = append(got, session.Dir+" "+strings.Join(formattest.Sketch(session, false), "; "))
	}
	formattest.Equal(t, got, []string{`c:\p prompt: One | 1. | answered`, `c:\p prompt: Two | 2. | answered`})
}

func TestOnlyChatsThatChangedAreCopied(t *testing.T) {
	path, stamps := newDatabase(t), map[string]string{}
	copied := func() (ids string) {
		formattest.Equal(t, disk.SplitDatabase(t.Context(), path, stamps, func(part formats.Part) error {
			if stamps[part.Name] = part.Stamp; part.Content != nil {
				ids += part.Name
			}
			return nil
		}), nil)
		return ids
	}
	write(t, path, "a", `"status":"completed"`, user("One"))
	formattest.Exec(t, path, `INSERT INTO cursorDiskKV SELECT 'agentKv:' || key, '' FROM json_each(?)`, "[0"+strings.Repeat(",0", 600)+"]")
	write(t, path, "b", `"status":"completed"`, user("Two"), agent("Half"))
	got := []string{copied(), copied()}
	for _, change := range []string{
		`INSERT INTO ItemTable VALUES ('a setting', 1); INSERT INTO cursorDiskKV VALUES ('composerData:empty', '{}')`,
		`UPDATE cursorDiskKV SET value = replace(value, 'Half', 'Whole') WHERE key = 'bubbleId:b:1'`,
		`UPDATE cursorDiskKV SET value = replace(value, 'completed', 'aborted') WHERE key = 'composerData:a'`,
		`INSERT INTO cursorDiskKV VALUES ('bubbleId:a:lost', '{}')`,
	} {
		formattest.Exec(t, path, change)
		got = append(got, copied())
	}
	formattest.Equal(t, got, []string{"ab", "", "", "b", "a", "a"})
}
