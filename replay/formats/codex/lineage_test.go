package codex_test

import (
	"strconv"
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

const (
	forked  = `,"forked_from_id":"` + parentID + `"`
	spawned = `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"` + parentID + `"}}}`
)

var (
	parentHistory = strings.Join([]string{meta(parentID, ""), exchange(turn1, "one", "1"), tokens(1000, 1000)}, "\n")
	ownTurn       = exchange(turn2, "two", "2") + "\n" + tokens(1200, 200)
)

func TestTokensCountWhenTheTotalMoves(t *testing.T) {
	session := read(t, started(turn1), prompt("go"), event("token_count", `,"info":null`), reply("ok", ""), tokens(100, 100), tokens(100, 100), tokens(300, 200), tokens(40, 40))
	if got, want := spent(session), (replay.Tokens{Input: 170, CacheRead: 170, Output: 34}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSubagentSkipsWhatItInherited(t *testing.T) {
	dir := t.TempDir()
	parent := formattest.WriteIn(t, dir, "sessions/2026/05/01/rollout-2026-05-01T23-59-00-a.jsonl", parentHistory)
	child := formattest.WriteIn(t, dir, "sessions/2026/05/02/rollout-2026-05-02T00-01-00-b.jsonl",
		meta(childID, forked+spawned), parentHistory, ownTurn)
	alone := formattest.Session(t, child)
	formattest.Want(t, alone, "prompt: two | 2 | answered")
	if alone.ID != childID || alone.Parent != parentID || alone.Surface != replay.Subagent || spent(alone).Total() != 220 {
		t.Errorf("the subagent is %+v with %d tokens, want 220", alone.Head, spent(alone).Total())
	}
	if family := formattest.Session(t, parent); len(family.Subagents) != 1 || spent(family).Total() != 1320 {
		t.Errorf("the parent has %d subagents and %d tokens, want 1 and 1320", len(family.Subagents), spent(family).Total())
	}
}

func TestOrdinalSaysWhereASubagentStarts(t *testing.T) {
	lines := strings.Split(strings.Join([]string{meta("kid", spawned+`,"subagent_history_start_ordinal":9`),
		parentHistory, ownTurn}, "\n"), "\n")
	for i := range lines {
		lines[i] = `{"ordinal":` + strconv.Itoa(i) + "," + lines[i][1:]
	}
	formattest.Want(t, formattest.Session(t, formattest.Write(t, "rollout.jsonl", lines...)), "prompt: two | 2 | answered")
}

func TestForkShowsItsCopyAndCountsItOnce(t *testing.T) {
	path := formattest.Write(t, "joined.jsonl", parentHistory, meta(childID, forked), parentHistory, ownTurn)
	formattest.CheckProperties(t, path)
	sessions := formattest.Sessions(t, path)
	if len(sessions) != 2 || sessions[1].ID != childID || sessions[1].Surface != replay.Main {
		t.Fatalf("got %d sessions, want the parent and its fork", len(sessions))
	}
	formattest.Want(t, sessions[1], "prompt: one | 1 | answered", "prompt: two | 2 | answered")
	both := replay.Transcript{}
	for _, session := range sessions {
		for seq := range session.Events.Len() {
			both.Events = append(both.Events, *session.Events.At(seq))
		}
	}
	if got := spent(both.Play()).Total(); got != 1320 {
		t.Errorf("the two spent %d tokens, want 1320", got)
	}
}

func TestForkWithoutACopyLeavesOutItsParentsTotal(t *testing.T) {
	path := formattest.Write(t, "rollout.jsonl", meta(childID, forked), started(turn2), prompt("two"),
		tokens(1000, 1000), reply("2", ""), tokens(1200, 200), done)
	if got := spent(formattest.Session(t, path)).Total(); got != 220 {
		t.Errorf("got %d tokens, want 220", got)
	}
}
