package opencode_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

const tablesV2 = `
CREATE TABLE session_v2 (id, parent_id, slug, time_updated, tokens_input, cost);
CREATE TABLE session_message (id, session_id, type, seq, time_created, time_updated, data);
CREATE TABLE session_part (message_id, session_id, ordinal, type, time_updated, data);
CREATE TABLE blob (hash, mime, data, time_created);
CREATE TABLE blob_ref (session_id, hash);
INSERT INTO session_v2 (id, time_updated) VALUES ('ses_1', 1);`

// writeV2 takes each message as its type, a space and its members. The nth is written n seconds in.
func writeV2(t *testing.T, change string, messages ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "opencode.db")
	formattest.Exec(t, path, tablesV2+change)
	for n, message := range messages {
		kind, members, _ := strings.Cut(message, " ")
		data := fmt.Sprintf(`{%s,"time":{"created":%d,"completed":%[2]d}}`, members, epoch+1000*int64(n))
		formattest.Exec(t, path, `INSERT INTO session_message VALUES (?1, 'ses_1', ?2, ?3, ?3, ?3, ?4)`, fmt.Sprint("m", n), kind, n, data)
	}
	return path
}

func stepV2(finish string, parts ...string) string {
	return `assistant "model":{"id":"big"},"tokens":{"input":10},"cost":1,` + finish + `,"content":[` + strings.Join(parts, ",") + `]`
}

func shellV2(state string) string {
	return `{"type":"tool","name":"shell","state":{"input":{"command":"ls"},` + state + `}}`
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

const askV2 = `user "text":"Go"`

func TestTurnsOfVersion2(t *testing.T) {
	const aborted = `"finish":"error","error":{"type":"aborted"}`
	done, listed := stepV2(stop, text("Done.")), stepV2(goOn, shellV2(`"status":"completed"`))
	for name, c := range map[string]struct{ messages, want []string }{
		"steered": {[]string{listed, `user "text":"Also"`, done}, []string{"prompt: Go | [1 calls] | user: Also | Done. | answered"}},
		"declined": {
			[]string{stepV2(aborted, shellV2(`"status":"error","error":{"message":"The user declined this tool call"}`))},
			[]string{"prompt: Go | [1 calls, 1 failed] | interrupted"},
		},
		"failed before a reply": {[]string{`idle "outcome":"failed","error":{"message":"No key"}`}, []string{"prompt: Go | failed: No key"}},
		"a compaction is stopped": {
			[]string{done, `idle "outcome":"succeeded"`, `compaction "status":"running"`, `idle "outcome":"interrupted"`, `system "text":"Tools"`},
			[]string{"prompt: Go | Done. | answered"},
		},
		"woken": {
			[]string{done, `synthetic "metadata":{"source":"shell","state":"completed"},"description":"make","text":"<shell id=\"1\">\nok\n</shell>"`, done},
			[]string{"prompt: Go | Done. | answered", "task: make | Done. | answered"},
		},
		"the user's command": {
			[]string{done, `shell "command":"ls","output":{"output":"a"}`},
			[]string{"prompt: Go | Done. | answered", "shell: ls | output: a | local"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			session := formattest.Session(t, writeV2(t, "", append([]string{askV2}, c.messages...)...))
			formattest.Want(t, session, c.want...)
			same(t, session.Unknown, 0)
		})
	}
}

func TestWhatVersion2KeepsApart(t *testing.T) {
	const apart = `INSERT INTO session_part VALUES ('m1', 'ses_1', 0, 'text', 1, '{"type":"text","text":"Half"}');
		INSERT INTO blob VALUES ('h', 'image/png', x'89504e', 1); INSERT INTO blob_ref VALUES ('ses_1', 'h');
		UPDATE session_v2 SET tokens_input = 15, cost = 1.5`
	session := formattest.Session(t, writeV2(t, apart, askV2+`,"files":[{"mime":"image/png","uri":"media:h"}]`, stepV2(stop)))
	formattest.Want(t, session, "prompt: Go | Half | answered")
	same(t, session.Events.Content(&session.Turns[0].Openers[0]).Images, []replay.Image{{Data: []byte("\x89PN")}})
	same(t, formattest.Spent(session), []replay.Usage{{Model: "big", Tokens: replay.Tokens{Input: 15}, USD: 1.5}})
}

func TestSpilledOutput(t *testing.T) {
	for preview, want := range map[string]string{
		"3\n\n[showing lines 3-3 of 3; full output saved to /moved/shell/p/a.out]":    "1\n2\n3\n",
		"1\n\n[2 B cut; full output saved to /moved/shell/p/a.out]\n\n3":              "1\n2\n3\n",
		"...output truncated...\n\nFull output saved to: /moved/tool-output/b\n\n9":   "1\n\n…\n9",
		"...output truncated...\n\nFull output saved to: /tool-output/../auth.json\n": "",
	} {
		state := fmt.Sprintf(`"status":"completed","metadata":{"truncated":true},"content":[{"text":%q}]`, preview)
		path := writeV2(t, "", askV2, stepV2(goOn, shellV2(state)))
		for name, content := range map[string]string{"shell/p/a.out": "1\n2\n3", "tool-output/b": "1", "auth.json": "key"} {
			formattest.WriteIn(t, filepath.Dir(path), name, content)
		}
		if want == "" {
			want = preview
		}
		same(t, formattest.Calls(formattest.Sessions(t, path)[0])[0].Text, want)
	}
}

func TestAForksCallsCountOnce(t *testing.T) {
	var identities []uint64
	for _, id := range []string{"m10", "copy"} {
		session := export(t, "", user(0, text("Go")), strings.Replace(assistant(10, goOn, listing), "m10", id, 1))
		identities = append(identities, session.Ledger().Calls[0].Identity())
	}
	same(t, identities[0] != 0 && identities[0] == identities[1], true)
}

func TestRowsArchivedWithEveryColumn(t *testing.T) {
	formattest.Want(t, formattest.Session(t, formattest.Write(t, "opencode.db", `{"turnfold_rows":"opencode"}`,
		`{"table":"message","row":{"id":"m1","session_id":"ses_1","data":{"role":"user"}}}`,
		`{"table":"part","row":{"id":"p1","message_id":"m1","session_id":"ses_1","data":`+text("Go")+`}}`,
		`{"table":"message","row":{"id":"m2","session_id":"ses_1","data":{"role":"assistant",`+stop+`}}}`,
		`{"table":"part","row":{"id":"p2","message_id":"m2","session_id":"ses_1","data":`+text("Done.")+`}}`,
		`{"table":"session","row":{"id":"ses_1","slug":"kind-circuit","share_url":null}}`,
	)), "prompt: Go | Done. | answered")
}

func TestAnExportOfVersion2(t *testing.T) {
	session := export(t, "", `{"id":"m1","type":"user","text":"Go"}`, `{"id":"m2","type":"assistant",`+stop+`,"content":[`+text("Done.")+`]}`)
	formattest.Want(t, session, "prompt: Go | Done. | answered")
}
