package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store/disk"
)

func (a *app) autostartCommand() *cobra.Command {
	var off bool
	command := &cobra.Command{
		Use: "autostart", Short: "Start turnfold now and at every login", Args: cobra.NoArgs,
		Long: "Agents delete old transcripts, and turnfold archives them only while it runs. This sets up a\n" +
			"systemd user unit, a launchd agent or a Startup item. Use turnfold open to read.",
		Example: "  turnfold autostart\n  turnfold autostart --off",
		RunE: func(*cobra.Command, []string) error {
			program, err := installedPath()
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

// installedPath prefers this program's name on the PATH. A package manager keeps that, and deletes the versioned folder behind it.
func installedPath() (string, error) {
	program, err := os.Executable()
	if named, lookErr := exec.LookPath("turnfold"); lookErr == nil && sameFile(named, program) {
		return named, nil
	}
	return program, err
}

func (a *app) addLoginItem(item loginItem) error {
	if err := errors.Join(os.MkdirAll(filepath.Dir(item.path), 0o755), os.WriteFile(item.path, []byte(item.content), 0o600)); err != nil {
		return err
	}
	a.tell("Wrote %s", item.path)
	if err := item.start(); err != nil {
		return err
	}
	a.tell("turnfold now starts at login. Read your chats with: turnfold open")
	a.tell("For its messages, see %s", item.log)
	return nil
}

func (a *app) removeLoginItem(item loginItem) error {
	if _, err := os.Stat(item.path); errors.Is(err, fs.ErrNotExist) {
		a.tell("turnfold was not set to start at login.")
		return nil
	}
	err := errors.Join(item.stop(), os.Remove(item.path))
	if err == nil {
		a.tell("Removed %s", item.path)
	}
	return err
}

func (a *app) runAll(commands ...*exec.Cmd) error {
	for _, command := range commands {
		command.Stderr = a.errs
		if err := command.Run(); err != nil {
			return fmt.Errorf("%s failed: %w", strings.Join(command.Args, " "), err)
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
