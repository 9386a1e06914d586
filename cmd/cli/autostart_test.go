//go:build unix

package cli

import (
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const oddProgram = `/opt/100% "R&D" $x/turnfold`

// fakeSystemctl makes a script the only program on the PATH.
func fakeSystemctl(t *testing.T, script string) (dir string) {
	dir = t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "systemctl"), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	t.Setenv("PATH", dir)
	return dir
}

func testApp(t *testing.T, errs io.Writer, env map[string]string) *app {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	env["HOME"] = home
	return &app{out: io.Discard, errs: errs, getenv: func(name string) string { return env[name] }, dataDir: filepath.Join(home, "data")}
}

func TestAutostartWithSystemd(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("systemd is Linux's")
	}
	dir := fakeSystemctl(t, `echo "$@" >>"$0.log"`)
	a := testApp(t, io.Discard, map[string]string{"CODEX_HOME": "/my codex/50%", "UNRELATED": "secret"})
	must(t, a.addLoginItem(a.loginItem("linux", oddProgram)))
	path := filepath.Join(a.home(), ".config", "systemd", "user", "turnfold.service")
	unit, err := os.ReadFile(path)
	must(t, err)
	holds(t, string(unit), `ExecStart="/opt/100%% \"R&D\" $$x/turnfold" --no-open`, `Environment="CODEX_HOME=/my codex/50%%"`,
		`"TURNFOLD_DATA=`+a.dataDir+`"`, "WantedBy=default.target")
	if strings.Contains(string(unit), "UNRELATED") {
		t.Error("the unit holds an unrelated variable")
	}

	for range 2 {
		if status := Run(t.Context(), Env{Out: io.Discard, Errs: io.Discard, Getenv: a.getenv}, []string{"autostart", "--off"}); status != 0 {
			t.Fatalf("autostart --off ended with status %d", status)
		}
	}
	if _, err := os.Stat(path); !os.IsNotExist(err) {
		t.Errorf("the unit is still there: %v", err)
	}
	commands, err := os.ReadFile(filepath.Join(dir, "systemctl.log"))
	must(t, err)
	if want := "--user daemon-reload\n--user enable turnfold\n--user restart turnfold\n--user disable --now turnfold\n"; string(commands) != want {
		t.Errorf("systemctl ran as %q, want %q", commands, want)
	}
}

func TestAutostartSaysWhyItFailed(t *testing.T) {
	fakeSystemctl(t, "echo Failed to connect to bus >&2; exit 1")
	var errs strings.Builder
	a := testApp(t, &errs, map[string]string{})
	if err := a.addLoginItem(a.loginItem("linux", oddProgram)); err == nil || strings.Contains(errs.String(), "now starts") {
		t.Errorf("got %v and %q, want a failure", err, errs.String())
	}
	holds(t, errs.String(), "Failed to connect to bus")
}

func TestLoginItemsOfOtherSystems(t *testing.T) {
	a := testApp(t, io.Discard, map[string]string{"TURNFOLD_TOKEN": "a<b%"})
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
		Values    []string `xml:"dict>dict>string"`
	}
	must(t, xml.Unmarshal([]byte(a.loginItem("darwin", oddProgram).content), &plist))
	if got, want := slices.Concat(plist.Arguments, plist.Values), []string{oddProgram, "--no-open", a.dataDir, "a<b%"}; !slices.Equal(got, want) {
		t.Errorf("the plist's arguments and variables are %q, want %q", got, want)
	}
	holds(t, a.loginItem("windows", `C:\100% R&D\turnfold.exe`).content,
		`set "TURNFOLD_TOKEN=a<b%%"`+"\r\n", `/min "C:\100%% R&D\turnfold.exe" --no-open`)
}
