package cli

import (
	"errors"
	"fmt"
	"html"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// loginItem is how one system starts a program at login.
type loginItem struct {
	path, content string
	// log says where the server's messages go.
	log         string
	start, stop func() error
}

func (a *app) loginItem(system, program string) loginItem {
	variables := a.loginVariables()
	if system == "windows" {
		return a.startupItem(program, variables)
	}
	// A service's own PATH lacks the folders where gh, git and docker are often installed.
	if path := a.getenv("PATH"); path != "" {
		variables["PATH"] = path
	}
	if system == "darwin" {
		return a.launchdItem(program, variables)
	}
	return a.systemdItem(program, variables)
}

func formatVariables(format string, variables map[string]string, escape func(string) string) string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		fmt.Fprintf(&lines, format, name, escape(variables[name]))
	}
	return lines.String()
}

// Standard output holds the owner's token, so no log gets it.

const systemdUnit = `[Unit]
Description=turnfold

[Service]
ExecStart="%s" --no-open
%sStandardOutput=null
StandardError=journal
Restart=on-failure
RestartSec=30

[Install]
WantedBy=default.target
`

const launchdAgent = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>turnfold</string>
<key>ProgramArguments</key><array><string>%s</string><string>--no-open</string></array>
<key>EnvironmentVariables</key><dict>
%s</dict>
<key>StandardErrorPath</key><string>%s</string>
<key>RunAtLoad</key><true/>
<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
<key>ThrottleInterval</key><integer>30</integer>
</dict></plist>
`

func (a *app) systemdItem(program string, variables map[string]string) loginItem {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "\n", `\n`).Replace
	settings := formatVariables("Environment=\"%s=%s\"\n", variables, escape)
	return loginItem{
		path:    filepath.Join(a.agentsEnv().Dir("XDG_CONFIG_HOME", ".config"), "systemd", "user", "turnfold.service"),
		content: fmt.Sprintf(systemdUnit, strings.ReplaceAll(escape(program), "$", "$$"), settings),
		log:     "journalctl --user -u turnfold",
		start: func() error {
			return a.runAll(
				exec.Command("systemctl", "--user", "daemon-reload"),
				exec.Command("systemctl", "--user", "enable", "turnfold"),
				exec.Command("systemctl", "--user", "restart", "turnfold"),
			)
		},
		stop: func() error { return a.runAll(exec.Command("systemctl", "--user", "disable", "--now", "turnfold")) },
	}
}

// launchdItem does without "launchctl load", which reports no failure and replaces no job.
func (a *app) launchdItem(program string, variables map[string]string) loginItem {
	domain := fmt.Sprint("gui/", os.Getuid())
	job := domain + "/turnfold"
	path := filepath.Join(a.home(), "Library", "LaunchAgents", "turnfold.plist")
	log := filepath.Join(a.home(), "Library", "Logs", "turnfold.log")
	settings := formatVariables("<key>%s</key><string>%s</string>\n", variables, html.EscapeString)
	return loginItem{
		path: path, log: log, content: fmt.Sprintf(launchdAgent, html.EscapeString(program), settings, html.EscapeString(log)),
		start: func() error {
			if err := errors.Join(os.MkdirAll(filepath.Dir(log), 0o700), bootOut(job)); err != nil {
				return err
			}
			return a.runAll(exec.Command("launchctl", "enable", job), exec.Command("launchctl", "bootstrap", domain, path))
		},
		stop: func() error { return bootOut(job) },
	}
}

// bootOut waits until launchd has no such job. The command fails if there was none, and may return before the job has ended.
func bootOut(job string) error {
	said, _ := exec.Command("launchctl", "bootout", job).CombinedOutput()
	deadline := time.Now().Add(25 * time.Second) // launchd kills a job after 20
	for exec.Command("launchctl", "print", job).Run() == nil {
		if time.Now().After(deadline) {
			return fmt.Errorf("launchctl bootout %s did not stop it: %s", job, said)
		}
		time.Sleep(100 * time.Millisecond)
	}
	return nil
}

func (a *app) startupItem(program string, variables map[string]string) loginItem {
	escape := strings.NewReplacer("%", "%%").Replace
	path := filepath.Join(a.agentsEnv().Config("Microsoft/Windows/Start Menu/Programs/Startup"), "turnfold.cmd")
	return loginItem{
		path: path, log: "its minimised window",
		content: "@echo off\r\nchcp 65001 >nul\r\n" + formatVariables("set \"%s=%s\"\r\n", variables, escape) +
			`start "turnfold" /min "` + escape(program) + "\" --no-open\r\n",
		// Without "call", cmd takes the quotes off a path that holds a bracket or an ampersand.
		start: func() error { return a.runAll(exec.Command("cmd", "/c", "call", path)) },
		stop:  func() error { return nil },
	}
}
