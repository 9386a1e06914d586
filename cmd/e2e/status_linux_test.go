package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

// agentProcess stands in for a running Claude Code.
type agentProcess struct {
	*world
	*exec.Cmd
	ticks string
}

func (w *world) startAgent() agentProcess {
	p := agentProcess{world: w, Cmd: exec.CommandContext(w.t.Context(), "sleep", "600")}
	must(w.t, p.Start())
	w.t.Cleanup(p.kill)
	p.ticks = strings.Fields(string(fileBytes(w.t, fmt.Sprintf("/proc/%d/stat", p.Process.Pid))))[21]
	return p
}

func (p agentProcess) kill() {
	_ = p.Process.Kill() // it may have ended
	_ = p.Wait()
}

func (p agentProcess) says(status, more string) {
	path := filepath.Join(p.home, ".claude", "sessions", fmt.Sprint(p.Process.Pid, ".json"))
	must(p.t, os.MkdirAll(filepath.Dir(path), 0o700))
	const content = `{%s"pid":%d,"sessionId":"s","procStart":%q,"status":%q,"statusUpdatedAt":%d}`
	must(p.t, os.WriteFile(path, fmt.Appendf(nil, content, more, p.Process.Pid, p.ticks, status, time.Now().UnixMilli()), 0o600))
}

// wantState fails unless the list gives the session this state, and the filters agree.
func (w *world) wantState(state, filter string) {
	w.t.Helper()
	equal(w.t, "the state", decoded[[]struct{ State string }](w, "list", "--json")[0].State, state)
	for _, other := range []string{"running", "waiting", "unanswered"} {
		equal(w.t, state+" is among the "+other, len(decoded[[]struct{}](w, "list", "--json", "--state", other)) == 1, other == filter)
	}
}

func calling(at time.Time) *sample.Chat {
	chat := sample.NewChat("s", at).User("Tidy up.")
	chat.Call("Bash", sample.Object{"command": "rm notes.txt"})
	return chat
}

func TestAnAgentsOwnStatusWinsOverTheClock(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := calling(w.now().Add(-time.Minute))
	w.write(chat)
	agent := w.startAgent()
	agent.says("waiting", `"pidDomain":"linux:another:pid:[1]",`)
	w.wantState("running", "running")
	agent.says("waiting", "")
	w.wantState("waiting", "waiting")
	agent.says("idle", "")
	w.wantState("cut_off", "unanswered")

	agent.says("busy", "")
	w.pass(time.Hour)
	w.wantState("running", "running")
	w.pass(-time.Hour)
	agent.says("busy", `"procStart":"1",`)
	w.wantState("cut_off", "unanswered")

	// A later record is a sign of life, whatever a dead process has left.
	chat.At = w.now().Add(time.Minute)
	w.write(chat.User("Go on."))
	w.wantState("running", "running")
}

func TestAnOpenPageFollowsTheAgentsStatus(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(calling(w.now().Add(-time.Minute)))
	agent := w.startAgent()
	agent.says("busy", "")
	b := w.serve().browse("/sessions/s", desktop)
	b.awaitText("#turns", "Working…")
	agent.says("waiting", "")
	b.awaitText("#turns", "Waiting for an answer")
	b.awaitText("#turns .ask", "rm notes.txt")
	agent.kill()
	b.awaitText("#turns", "No result was recorded")
}
