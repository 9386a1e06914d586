package cli

import (
	"errors"
	"fmt"
	"html"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store/disk"
)

// loginItem is how one system starts a program at login.
type loginItem struct {
	path, content string
	start, stop   [][]string
}

func (a *app) autostartCommand() *cobra.Command {
	var off bool
	command := &cobra.Command{
		Use: "autostart", Short: "Start turnfold now and at every login", Args: cobra.NoArgs,
		Long:    "Agents delete old transcripts, and turnfold archives them only while it runs. This sets up a\nsystemd user unit, a launchd agent or a Startup item. Use turnfold open to read.",
		Example: "  turnfold autostart\n  turnfold autostart --off",
		RunE: func(*cobra.Command, []string) error {
			program, err := os.Executable()
			if err != nil {
				return err
			}
			item := a.loginItem(runtime.GOOS, program)
			if off {
				return a.removeLoginItem(item)
			}
			if strings.Contains(program, "go-build") {
				return errors.New("go run builds a temporary program; install one with go install ./cmd/turnfold, and run that")
			}
			return a.addLoginItem(item)
		},
	}
	command.Flags().BoolVar(&off, "off", false, "stop starting it at login")
	return command
}

func (a *app) addLoginItem(item loginItem) error {
	if err := errors.Join(os.MkdirAll(filepath.Dir(item.path), 0o755), os.WriteFile(item.path, []byte(item.content), 0o600)); err != nil {
		return err
	}
	a.tell("Wrote %s", item.path)
	if err := a.runAll(item.start); err != nil {
		return err
	}
	a.tell("turnfold now starts at login. Read your chats with: turnfold open")
	return nil
}

func (a *app) removeLoginItem(item loginItem) error {
	if _, err := os.Stat(item.path); errors.Is(err, fs.ErrNotExist) {
		a.tell("turnfold was not set to start at login.")
		return nil
	}
	err := errors.Join(a.runAll(item.stop), os.Remove(item.path))
	if err == nil {
		a.tell("Removed %s", item.path)
	}
	return err
}

func (a *app) runAll(commands [][]string) error {
	for _, command := range commands {
		process := exec.Command(command[0], command[1:]...)
		process.Stderr = a.errs
		if err := process.Run(); err != nil {
			return fmt.Errorf("%s failed: %w", strings.Join(command, " "), err)
		}
	}
	return nil
}

// loginVariables are the settings in this shell that a login session would lack.
func (a *app) loginVariables() map[string]string {
	variables := map[string]string{}
	keep := func(name string) string {
		if value := a.getenv(name); value != "" {
			variables[name] = value
		}
		return variables[name]
	}
	formats.Roots(reader.Env{Home: a.home(), Getenv: keep, Disk: disk.FS{}})
	for _, name := range []string{"LISTEN", "URL", "SHARE_LISTEN", "SHARE_URL", "TOKEN"} {
		keep("TURNFOLD_" + name)
	}
	variables["TURNFOLD_DATA"] = a.inData("")
	return variables
}

func (a *app) loginItem(system, program string) loginItem {
	variables := a.loginVariables()
	settings := func(format string, escape func(string) string) (lines string) {
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			lines += fmt.Sprintf(format, name, escape(variables[name]))
		}
		return lines
	}
	switch system {
	case "darwin":
		path := filepath.Join(a.home(), "Library", "LaunchAgents", "turnfold.plist")
		content := `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>turnfold</string>
<key>ProgramArguments</key><array><string>` + html.EscapeString(program) + `</string><string>--no-open</string></array>
<key>EnvironmentVariables</key><dict>
` + settings("<key>%s</key><string>%s</string>\n", html.EscapeString) + `</dict>
<key>RunAtLoad</key><true/>
<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
</dict></plist>
`
		return loginItem{path, content, [][]string{{"launchctl", "load", "-w", path}}, [][]string{{"launchctl", "unload", path}}}
	case "windows":
		escape := strings.NewReplacer("%", "%%").Replace
		path := filepath.Join(a.getenv("APPDATA"), "Microsoft", "Windows", "Start Menu", "Programs", "Startup", "turnfold.cmd")
		content := "@echo off\r\nchcp 65001 >nul\r\n" + settings("set \"%s=%s\"\r\n", escape) + `start "turnfold" /min "` + escape(program) + "\" --no-open\r\n"
		return loginItem{path: path, content: content, start: [][]string{{"cmd", "/c", path}}}
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "\n", `\n`).Replace
	config := reader.Env{Home: a.home(), Getenv: a.getenv}.Dir("XDG_CONFIG_HOME", ".config")
	// Standard output holds the owner's token, which does not belong in the journal.
	content := "[Unit]\nDescription=turnfold\n\n[Service]\nExecStart=\"" + strings.ReplaceAll(escape(program), "$", "$$") + "\" --no-open\n" +
		settings("Environment=\"%s=%s\"\n", escape) + "StandardOutput=null\nStandardError=journal\nRestart=on-failure\nRestartSec=30\n\n[Install]\nWantedBy=default.target\n"
	systemctl := func(arguments ...string) []string { return append([]string{"systemctl", "--user"}, arguments...) }
	return loginItem{
		filepath.Join(config, "systemd", "user", "turnfold.service"), content,
		[][]string{systemctl("daemon-reload"), systemctl("enable", "turnfold"), systemctl("restart", "turnfold")}, [][]string{systemctl("disable", "--now", "turnfold")},
	}
}
