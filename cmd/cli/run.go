// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"turnfold/store/search/words"
)

// Env is the world outside the program.
type Env struct {
	In        io.Reader
	Out, Errs io.Writer
	Getenv    func(string) string
	// Dir is the working folder, or "" if that is gone.
	Dir     string
	Now     func() time.Time
	Version string
	// PrivateAddress, if set, returns this machine's address on a local network, or "".
	PrivateAddress func() string
}

// Main runs the command line of this process until it ends or is interrupted, and returns the exit status.
func Main(version string) int {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Closing the terminal is an ending too, except under nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	defer stop()
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)
	env := Env{In: os.Stdin, Out: os.Stdout, Errs: os.Stderr, Getenv: os.Getenv, Now: time.Now, Version: version}
	env.Dir, _ = os.Getwd()
	env.PrivateAddress = privateAddress
	return Run(ctx, env, os.Args[1:])
}

// app is the world outside, and the flags that every command takes.
type app struct {
	in        io.Reader
	out, errs io.Writer
	getenv    func(string) string
	now       func() time.Time
	dir       string
	// privateAddress may be nil.
	privateAddress func() string

	dataDir string
}

// Run runs one command, and returns its exit status.
func Run(ctx context.Context, env Env, args []string) int {
	a := &app{in: env.In, out: env.Out, errs: env.Errs, getenv: env.Getenv, now: env.Now, dir: env.Dir, privateAddress: env.PrivateAddress}
	root := a.serveCommand()
	root.Use, root.Version, root.Args = "turnfold [PATH...]", buildVersion(env.Version), pathsOrTypo
	root.RunE = explainingTypos(root.RunE)
	root.Short = "Read coding-agent chats in a browser, and share them by read-only link"
	root.SilenceUsage, root.SilenceErrors = true, true
	root.PersistentFlags().StringVar(&a.dataDir, "data", a.getenv("TURNFOLD_DATA"),
		"keep the databases and the token in this `folder` (TURNFOLD_DATA)")
	root.AddCommand(a.serveCommand(), a.indexCommand(), a.listCommand(), a.searchCommand(), a.usageCommand(),
		a.exportCommand(), a.shareCommand(),
		a.sharesCommand(), a.revokeCommand(), a.publishersCommand(), a.membersCommand(), a.loginCommand(), a.logoutCommand(),
		a.forgetCommand(), a.restoreCommand(),
		a.backupCommand(), a.openCommand(), a.autostartCommand(),
		a.pricesCommand(), a.showCommand(), a.whyCommand(), a.mcpCommand(), a.sourcesCommand(), a.feedCommand())
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	completeFlagValues(root)
	a.completeQueries(root)
	root.SetArgs(keepNegations(root, args))
	root.SetOut(a.out)
	root.SetErr(a.errs)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return 130
	default:
		for line := range strings.Lines(err.Error()) {
			a.tell("turnfold: %s", strings.TrimSpace(line))
		}
		return 1
	}
}

// tell writes a line of progress or diagnostics. Names from transcripts cannot act on the terminal through it.
func (a *app) tell(format string, values ...any) {
	indent := format[:len(format)-len(strings.TrimLeft(format, " "))]
	fmt.Fprintln(a.errs, indent+strings.TrimSpace(words.Plain(fmt.Sprintf(format, values...))))
}

func buildVersion(version string) string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// takes checks for exactly one argument, and names it when it is missing.
func takes(name string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes one %s; see %s --help", command.Name(), name, command.CommandPath())
		}
		return nil
	}
}
