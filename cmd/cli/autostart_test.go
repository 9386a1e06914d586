//go:build unix

package cli

import (
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const oddProgram = `/opt/100% "R&D" $x/turnfold`

// fakeProgram makes a script the only program on the PATH.
func fakeProgram(t *testing.T, name, script string) (dir string) {
	dir = t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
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
	dir := fakeProgram(t, "systemctl", `echo "$@" >>"$0.log"`)
	a := testApp(t, io.Discard, map[string]string{"CODEX_HOME": "/my codex/50%", "PATH": "/opt/bin", "UNRELATED": "secret"})
	must(t, a.addLoginItem(a.loginItem("linux", oddProgram)))
	path := filepath.Join(a.home(), ".config", "systemd", "user", "turnfold.service")
	unit, err := os.ReadFile(path)
	must(t, err)
	holds(t, string(unit), `ExecStart="/opt/100%% \"R&D\" $$x/turnfold" --no-open`, `Environment="CODEX_HOME=/my codex/50%%"`,
		`"TURNFOLD_DATA=`+a.dataDir+`"`, `"PATH=/opt/bin"`, "WantedBy=default.target")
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
	fakeProgram(t, "systemctl", "echo Failed to connect to bus >&2; exit 1")
	var errs strings.Builder
	a := testApp(t, &errs, map[string]string{})
	if err := a.addLoginItem(a.loginItem("linux", oddProgram)); err == nil || strings.Contains(errs.String(), "now starts") {
		t.Errorf("got %v and %q, want a failure", err, errs.String())
	}
	holds(t, errs.String(), "Failed to connect to bus")
}

// launchctl has one job, which is still there at the first look after a bootout. It refuses what the real one is documented to.
const launchctl = `echo "$1" >>"$0.log"
read -r job <"$0.job"
case $1/$job in
bootout/loaded) echo ending >"$0.job" ;;
print/ending) echo >"$0.job" ;;
bootstrap/) echo loaded >"$0.job" ;;
print/loaded | enable/*) ;;
*) echo "$1 failed" >&2; exit 5 ;;
esac`

func TestAutostartWithLaunchd(t *testing.T) {
	dir := fakeProgram(t, "launchctl", launchctl)
	var errs strings.Builder
	a := testApp(t, &errs, map[string]string{})
	item := a.loginItem("darwin", oddProgram)
	for _, step := range []struct {
		do   func(loginItem) error
		want string
	}{
		{a.addLoginItem, "bootout print enable bootstrap"},
		{a.addLoginItem, "bootout print print enable bootstrap"},
		{a.removeLoginItem, "bootout print print"},
	} {
		must(t, os.WriteFile(filepath.Join(dir, "launchctl.log"), nil, 0o600))
		must(t, step.do(item))
		commands, err := os.ReadFile(filepath.Join(dir, "launchctl.log"))
		if must(t, err); !slices.Equal(strings.Fields(string(commands)), strings.Fields(step.want)) {
			t.Errorf("launchctl ran as %q, want %q", commands, step.want)
		}
	}
	log := filepath.Join(a.home(), "Library", "Logs", "turnfold.log")
	holds(t, errs.String(), log)
	holds(t, item.content, "<key>StandardErrorPath</key><string>"+log+"</string>")

	fakeProgram(t, "launchctl", `[ "$1" = enable ]`)
	if err := a.addLoginItem(item); err == nil || !strings.Contains(err.Error(), "launchctl bootstrap gui/") {
		t.Errorf("got %v, want bootstrap's failure", err)
	}
}

func TestAutostartNamesTheProgramAsThePathDoes(t *testing.T) {
	program, err := os.Executable()
	must(t, err)
	link := filepath.Join(fakeProgram(t, "turnfold", ""), "turnfold")
	if got, _ := installedPath(); got != program {
		t.Errorf("with another turnfold on the PATH, got %s", got)
	}
	must(t, errors.Join(os.Remove(link), os.Symlink(program, link)))
	if got, _ := installedPath(); got != link {
		t.Errorf("got %s, want %s", got, link)
	}
}

func TestHomeIgnoresWindowsVariable(t *testing.T) {
	a := testApp(t, io.Discard, map[string]string{"USERPROFILE": "/mnt/c/Users/dev"})
	if a.home() != a.getenv("HOME") {
		t.Errorf("the home folder is %s", a.home())
	}
}

func TestLoginItemsOfOtherSystems(t *testing.T) {
	a := testApp(t, io.Discard, map[string]string{"TURNFOLD_TOKEN": "a<b%"})
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
		Values    []string `xml:"dict>dict>string"`
	}
	must(t, xml.Unmarshal([]byte(a.loginItem("darwin", oddProgram).content), &plist))
	if got, want := slices.Concat(plist.Arguments, plist.Values),
		[]string{oddProgram, "--no-open", a.dataDir, "a<b%"}; !slices.Equal(got, want) {
		t.Errorf("the plist's arguments and variables are %q, want %q", got, want)
	}
	holds(t, a.loginItem("windows", `C:\100% R&D\turnfold.exe`).content,
		`set "TURNFOLD_TOKEN=a<b%%"`+"\r\n", `/min "C:\100%% R&D\turnfold.exe" --no-open`)
}
