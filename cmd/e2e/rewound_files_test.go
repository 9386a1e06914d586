package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"turnfold/replay/formats/sample"
)

const rewoundThread = "01900000-0001-7000-8000-000000000000"

// rollout is a Codex file that goes on from some turns of its thread. Each turn takes 10 tokens.
type rollout struct {
	name    string
	kept    int
	prompts []string
}

// The second file rewinds B. The third goes back into the first, past all of the second.
var rollouts = []rollout{
	{"04/rollout-2027-01-04T10-00-00-" + rewoundThread, 0, []string{"Aword", "Bword"}},
	{"04/rollout-2027-01-04T11-00-00-" + rewoundThread + "_01900000-0002-7000-8000-000000000000", 1, []string{"Cword"}},
	{"05/rollout-2027-01-05T10-00-00-" + rewoundThread + "_01900000-0003-7000-8000-000000000000", 1, []string{"Dword"}},
}

func (w *world) writeRollout(n int) {
	const recordsPerTurn = 4
	r := rollouts[n]
	var lines []string
	add := func(kind, payload string) {
		ordinal := r.kept*recordsPerTurn + min(r.kept, 1) + len(lines)
		lines = append(lines, fmt.Sprintf(`{"timestamp":"2027-01-04T1%d:00:%02dZ","ordinal":%d,"type":%q,"payload":{%s}}`, n, len(lines), ordinal, kind, payload))
	}
	add("session_meta", `"id":"`+rewoundThread+`"`)
	for i, prompt := range r.prompts {
		add("event_msg", `"type":"task_started","turn_id":"`+prompt+`"`)
		add("event_msg", `"type":"user_message","message":"`+prompt+`"`)
		add("event_msg", fmt.Sprintf(`"type":"token_count","info":{"total_token_usage":{"input_tokens":%d}}`, 10*(r.kept+i+1)))
		add("event_msg", `"type":"task_complete","last_agent_message":"Did `+prompt+`"`)
	}
	path := filepath.Join(w.home, ".codex", "sessions", "2027", "01", r.name+".jsonl")
	must(w.t, sample.Append(path, lines...))
}

// wantThread fails unless the thread is the only session, and whole.
func (w *world) wantThread() {
	w.t.Helper()
	equal(w.t, "sessions", len(decoded[[]struct{}](w, "list", "--json")), 1)
	session := decoded[struct {
		Totals struct{ Tokens int }
		Turns  []struct {
			Opener    struct{ Text string }
			Abandoned bool
		}
	}](w, "export", rewoundThread, "--format", "json")
	var got []string
	for _, turn := range session.Turns {
		if turn.Abandoned {
			turn.Opener.Text = "[" + turn.Opener.Text + "]"
		}
		got = append(got, turn.Opener.Text)
	}
	equal(w.t, "turns, with rewound ones in brackets", strings.Join(got, " "), "Aword [Bword] [Cword] Dword")
	equal(w.t, "tokens", session.Totals.Tokens, 10*len(got))
}

func TestARewoundCodexThreadIsOneSessionInAnyOrder(t *testing.T) {
	t.Parallel()
	for _, order := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		t.Run(fmt.Sprint(order), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			for _, n := range order {
				w.writeRollout(n)
				w.ok("index")
			}
			w.wantThread()
		})
	}
}

func TestARewoundCodexThreadIsKeptRestoredAndForgottenWhole(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	codex := filepath.Join(w.home, ".codex")
	for n := range rollouts {
		w.writeRollout(n)
	}
	original := filesIn(t, codex)
	w.wantThread()

	must(t, os.RemoveAll(codex))
	w.removeCache()
	w.wantThread()
	w.ok("restore", rewoundThread)
	equal(t, "the restored files", filesIn(t, codex), original)
	w.wantThread()

	w.ok("forget", rewoundThread)
	w.removeCache()
	equal(t, "sessions after forgetting", len(decoded[[]struct{}](w, "list", "--json")), 0)
}

func TestARewindIsFollowedLive(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeRollout(0)
	s := w.serve()
	w.writeRollout(1)
	var page string
	eventually(t, "the new file is shown", func() bool {
		page = text(s.page("/sessions/" + rewoundThread).Find("body"))
		return strings.Contains(page, "Did Cword")
	})
	holds(t, page, "Did Aword", "Rewound · 1 turn", "2 turns")
	lacks(t, strings.ToLower(page), "earlier version")
}
