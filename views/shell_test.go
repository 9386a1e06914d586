//go:build unix

package views

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestShellCommandReachesTheProgramAsWritten(t *testing.T) {
	for _, word := range []string{"plain-1.2", "two words", "it's", `"`, "$(echo no)", "`echo no`",
		"a;b && c | d > e", "*", "~", "{a,b}", "=a", "!!", "#", "é"} {
		dir := filepath.Join(t.TempDir(), word)
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		line := ShellCommand(dir, []string{"printf", "[%s]", word, ""})
		got, err := exec.Command("sh", "-c", line+` && printf %s "$PWD"`).CombinedOutput()
		if want := "[" + word + "][]" + dir; err != nil || string(got) != want {
			t.Errorf("%s printed %q (%v), want %q", line, got, err, want)
		}
	}
}

func TestShellCommandLeavesOutWhatIsUnsafeToPaste(t *testing.T) {
	for _, word := range []string{"a\nb", "a\x1b[201~", `a\'`, "a\u202eb"} {
		if got := ShellCommand("/p", []string{"agent", word}); got != "" {
			t.Errorf("the argument %q gives %q", word, got)
		}
		if got := ShellCommand("/"+word, []string{"agent"}); got != "agent" {
			t.Errorf("the folder %q gives %q", word, got)
		}
	}
}

func TestShellCommandOnAnotherMachineRunsOnlyWhatItShows(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "two wörds (1)")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	there := []string{"env", "SHELL=echo", "sh", "-c"}
	line := ShellCommandOn(there, dir, []string{"agent", "--resume", "s-1"})
	if got, err := exec.Command("sh", "-c", line).CombinedOutput(); err != nil ||
		string(got) != "-lic agent --resume s-1\n" || !strings.Contains(line, dir) {
		t.Errorf("%s printed %q (%v)", line, got, err)
	}
	for _, word := range []string{"$(no)", "`no`", `a"b`, "it's", "it’s", "a;b", "a\nb", "!!"} {
		if got := ShellCommandOn(there, "/p", []string{"agent", word}); got != "" {
			t.Errorf("the argument %q gives %q", word, got)
		}
		if got := ShellCommandOn(there, "/"+word, []string{"agent"}); strings.Contains(got, "cd ") {
			t.Errorf("the folder %q gives %q", word, got)
		}
	}
}
