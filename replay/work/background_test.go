package work_test

import (
	"testing"

	"turnfold/replay/work"
)

func TestBackgroundRuns(t *testing.T) {
	const launched = "Command running in background with ID: b7636e2. Output is being written to: /tmp/b7636e2.output"
	running := work.Exit{Running: true}
	start := func(command, output, job string) *session {
		return new(session).call(work.Call{Target: command, Purpose: "Run tests", Shell: true},
			work.Return{Output: output, Exit: running, Job: job})
	}
	ask := func(s *session, tool, target string, result work.Return) *session {
		return s.call(work.Call{Tool: tool, Target: target, Opaque: true}, result)
	}
	tell := func(s *session, notice work.Notice) *session { return s.keep(s.Notified(notice)) }
	plain := func() *session { return start("go test", launched, "") }
	piped := func() *session {
		return tell(start("go test | tail", launched, ""), work.Notice{Key: 1, Status: "completed"})
	}
	for name, c := range map[string]struct {
		got  *session
		want work.Result
	}{
		"launched":        {plain(), ""},
		"notice":          {tell(plain(), work.Notice{Key: 1, Status: "completed"}), work.Passed},
		"notice by name":  {tell(plain(), work.Notice{Summary: `Command "Run tests" failed with exit code 2`, Status: "failed"}), work.Failed},
		"other's notice":  {tell(plain(), work.Notice{Key: 7, Status: "completed"}), ""},
		"killed":          {tell(plain(), work.Notice{Key: 1, Status: "killed"}), ""},
		"stopped by tool": {ask(plain(), "KillShell", "b7636e2", exited(0, "exit_code: 0")), ""},
		"still running":   {ask(plain(), "TaskOutput", "b7636e2", exited(0, "status: running\noutput: \nok  \ta\t1s")), ""},
		"asked":           {ask(plain(), "TaskOutput", "b7636e2", exited(0, "status: completed\nexit_code: 0\noutput: \n")), work.Passed},
		"piped":           {piped(), ""},
		"piped, log read": {piped().call(work.Call{Target: "/tmp/b7636e2.output"}, exited(0, "     1→FAIL\n")), work.Failed},
		"trailer": {
			ask(start("go test", "<started with shellId: 6>", ""), "read", "6", exited(0, "x\n<shellId: 6 ended with exit code 1>")), work.Failed,
		},
		"own exit code": {ask(start("go test", "", "62"), "write_stdin", "session 62", exited(0, "")), work.Passed},
		"other job":     {ask(start("go test", "", "62"), "write_stdin", "session 621", exited(0, "")), ""},
	} {
		if deeds := c.got.steps[0]; len(deeds) != 1 || deeds[0].Result != c.want {
			t.Errorf("%s: got %v, want %q", name, deeds, c.want)
		}
	}
}
