//go:build unix

package main

import (
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"runtime"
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

func TestAutostartWithSystemd(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("systemd is Linux's")
	}
	w, dir := newWorld(t), fakeSystemctl(t, `echo "$@" >>"$0.log"`)
	w.env["CODEX_HOME"], w.env["UNRELATED"] = "/my codex/50%", "secret"
	a := w.app(io.Discard, io.Discard)
	a.dataDir = w.data
	must(t, a.addLoginItem(a.loginItem("linux", oddProgram)))
	path := filepath.Join(w.home, ".config", "systemd", "user", "turnfold.service")
	unit := string(fileBytes(t, path))
	holds(t, unit, `ExecStart="/opt/100%% \"R&D\" $$x/turnfold" --no-open`, `Environment="CODEX_HOME=/my codex/50%%"`, `"TURNFOLD_DATA=`+w.data+`"`, "WantedBy=default.target")
	lacks(t, unit, "UNRELATED")

	w.ok("autostart", "--off")
	w.ok("autostart", "--off")
	_, err := os.Stat(path)
	equal(t, "the unit is gone", os.IsNotExist(err), true)
	equal(t, "commands", string(fileBytes(t, filepath.Join(dir, "systemctl.log"))),
		"--user daemon-reload\n--user enable turnfold\n--user restart turnfold\n--user disable --now turnfold\n")
}

func TestAutostartSaysWhyItFailed(t *testing.T) {
	fakeSystemctl(t, "echo Failed to connect to bus >&2; exit 1")
	var errs output
	a := newWorld(t).app(io.Discard, &errs)
	equal(t, "it fails", a.addLoginItem(a.loginItem("linux", oddProgram)) != nil, true)
	holds(t, errs.String(), "Failed to connect to bus")
	lacks(t, errs.String(), "now starts")
}

func TestLoginItemsOfOtherSystems(t *testing.T) {
	w := newWorld(t)
	w.env["TURNFOLD_TOKEN"] = "a<b%"
	a := w.app(io.Discard, io.Discard)
	a.dataDir = w.data
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
		Values    []string `xml:"dict>dict>string"`
	}
	must(t, xml.Unmarshal([]byte(a.loginItem("darwin", oddProgram).content), &plist))
	equal(t, "arguments", plist.Arguments, []string{oddProgram, "--no-open"})
	equal(t, "variables", plist.Values, []string{w.data, "a<b%"})
	holds(t, a.loginItem("windows", `C:\100% R&D\turnfold.exe`).content, `set "TURNFOLD_TOKEN=a<b%%"`+"\r\n", `/min "C:\100%% R&D\turnfold.exe" --no-open`)
}
