//go:build unix

package views

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestShellCommandReachesTheProgramAsWritten(t *testing.T) {
	for _, word := range []string{"plain-1.2", "two words", "it's", `"`, "$(echo no)", "`echo no`", "a;b && c | d > e", "*", "~", "{a,b}", "=a", "!!", "#", "é"} {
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
