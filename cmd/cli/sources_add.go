package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/shell"

	"turnfold/store/archive"
	"turnfold/store/feed"
	"turnfold/store/library"
	"turnfold/views"
)

type machineFlags struct{ name, ssh, via, program string }

func (a *app) addSourceCommand() *cobra.Command {
	var flags machineFlags
	command := &cobra.Command{
		Use: "add PATH|HOST", Short: "Read a folder, or another machine over ssh, from now on", Args: takes("folder or host"),
		Long: "A PATH is read along with the usual folders. On a HOST, turnfold runs `turnfold feed` through your own ssh, which must\n" +
			"get in without asking for anything. No port is opened. A running server takes either up at once.",
		Example: `  turnfold sources add ~/logs
  turnfold sources add devbox
  turnfold sources add ann@10.0.0.7:2222 --name lab
  turnfold sources add sandbox --via 'docker exec -i sandbox'
  turnfold sources add ubuntu --via 'wsl -d Ubuntu -e' --program /home/ann/go/bin/turnfold`,
		RunE: a.inStore(func(ctx context.Context, d *data, args []string) error {
			if flags == (machineFlags{}) && isPath(args[0]) {
				return a.addFolder(ctx, d, args[0])
			}
			machine, err := a.machine(args[0], flags)
			if err != nil {
				return err
			}
			return a.addMachine(ctx, d, machine)
		}),
	}
	command.Flags().StringVar(&flags.name, "name", "", "the `name` that its sessions carry, if not the host's")
	command.Flags().StringVar(&flags.ssh, "ssh", "", "`command` to run in place of the word ssh, such as 'ssh -F ~/work/ssh_config'")
	command.Flags().StringVar(&flags.via, "via", "",
		"`command` that runs the words after it there, for a container or WSL; HOST is then only a name")
	command.Flags().StringVar(&flags.program, "program", "", "`path` of turnfold there, if it is not in a usual place")
	command.MarkFlagsMutuallyExclusive("ssh", "via")
	return command
}

func isPath(argument string) bool {
	_, err := os.Stat(argument)
	return !strings.HasPrefix(argument, "ssh://") && (err == nil || strings.ContainsAny(argument, `/\`))
}

func (a *app) machine(argument string, flags machineFlags) (machine feed.Machine, err error) {
	machine = feed.Machine{Name: archive.Machine(argument), Program: flags.program}
	if flags.via == "" {
		if machine.Host, machine.Name, err = feed.ParseHost(argument); err != nil {
			return machine, err
		}
	}
	machine.Name = cmp.Or(archive.Machine(flags.name), machine.Name)
	if machine.SSH, err = shell.Fields(flags.ssh, a.getenv); err != nil {
		return machine, fmt.Errorf("--ssh takes one plain command: %w", err)
	}
	if machine.Via, err = shell.Fields(flags.via, a.getenv); err != nil {
		return machine, fmt.Errorf("--via takes one plain command: %w", err)
	}
	if machine.Host == "" && len(machine.Via) == 0 {
		return machine, errors.New("--via takes a command, such as 'docker exec -i sandbox'")
	}
	return machine, nil
}

func (a *app) addFolder(ctx context.Context, d *data, argument string) error {
	path, err := d.AddFolder(ctx, argument)
	if err != nil {
		return err
	}
	a.tell("Added %s.", path)
	if _, _, err := feed.ParseHost(argument); err == nil {
		a.tell("If you meant a machine, remove that and add ssh://%s.", argument)
	}
	return a.tellCount(ctx, d, path)
}

func (a *app) addMachine(ctx context.Context, d *data, machine feed.Machine) error {
	err := d.AddMachine(ctx, machine, func(version string) { a.tell("Added %s, which runs turnfold %s.", machine.Name, version) })
	if err != nil {
		return err
	}
	return a.tellCount(ctx, d, string(machine.Name))
}

func (a *app) tellCount(ctx context.Context, d *data, name string) error {
	if err := d.Refresh(ctx); err != nil {
		return err
	}
	sources, err := d.Sources(ctx)
	for _, source := range sources {
		if source.Name == name {
			a.tell("It has %s. While turnfold runs, it keeps up with them.", views.Count(source.Sessions, "session"))
			a.tellDuplicates(source)
		}
		if source.Name == name && len(source.Problems) > 0 {
			a.tell("%s could not be read; turnfold sources says why.", views.Count(len(source.Problems), "file"))
		}
	}
	return err
}

func (a *app) feedCommand() *cobra.Command {
	var protocol int
	command := &cobra.Command{
		Use: "feed", Short: "Send this machine's chats to another one; `sources add` there runs it", Args: cobra.NoArgs,
		Long: "Talks to another turnfold over standard input and output. It opens no port and stores nothing.\n" +
			"You do not run it yourself: on the machine where you read, run `turnfold sources add HOST`.",
		RunE: func(command *cobra.Command, _ []string) error {
			if protocol == 0 {
				return errors.New("feed talks to another turnfold, and not to people; on the machine where you read, run: turnfold sources add HOST")
			}
			return library.Feed(command.Context(), a.inData(""), a.agentsEnv(), command.Root().Version, a.in, a.out)
		},
	}
	command.Flags().IntVar(&protocol, "protocol", 0, "the `number` of the protocol that the other end speaks")
	return command
}
