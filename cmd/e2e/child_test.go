//go:build unix

package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"turnfold/cmd/cli"
)

// The variables that turn the test binary into turnfold.
const (
	childRole      = "CHILD_ROLE"
	childFileLimit = "CHILD_FILE_LIMIT"
	childUser      = "CHILD_USER"
)

// outcome is how a command ended.
type outcome struct {
	Out, Errs string
	Status    int
}

func init() {
	role := os.Getenv(childRole)
	if role == "" {
		return
	}
	if err := confine(); err != nil {
		panic(err)
	}
	if role == "program" {
		os.Exit(cli.Main(""))
	}
	// Running many commands in one process makes a kill land in their work, and not in start-up.
	commands, outcomes := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for args := []string{}; commands.Decode(&args) == nil; {
		var out, errs output
		status := cli.Run(context.Background(), cli.Env{Out: &out, Errs: &errs, Getenv: os.Getenv, Now: time.Now}, args)
		_ = outcomes.Encode(outcome{out.String(), errs.String(), status})
	}
	os.Exit(0)
}

func confine() error {
	if limit, err := strconv.ParseUint(os.Getenv(childFileLimit), 10, 63); err == nil {
		return syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit})
	}
	if user, err := strconv.Atoi(os.Getenv(childUser)); err == nil {
		return syscall.Setuid(user)
	}
	return nil
}

// command prepares a real process in this world. It is killed when the test ends.
func (w *world) command(role string, args ...string) *exec.Cmd {
	program, err := os.Executable()
	must(w.t, err)
	process := exec.CommandContext(w.t.Context(), program, args...)
	process.Env = []string{childRole + "=" + role, "GORACE=atexit_sleep_ms=0"}
	for name, value := range w.env {
		process.Env = append(process.Env, name+"="+value)
	}
	return process
}

// child is a process that runs the commands that it is sent.
type child struct {
	commands *json.Encoder
	outcomes *json.Decoder
	kill     func()
}

func (w *world) child() *child {
	process := w.command("commands")
	process.Stderr = os.Stderr
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	must(w.t, cmp.Or(inErr, outErr, process.Start()))
	c := &child{json.NewEncoder(in), json.NewDecoder(out), func() { _ = process.Process.Kill() }}
	w.t.Cleanup(func() { _ = process.Wait() })
	c.run("--version")
	return c
}

// run reports whether the command ended before the process did.
func (c *child) run(args ...string) (o outcome, ended bool) {
	ended = c.commands.Encode(args) == nil && c.outcomes.Decode(&o) == nil
	return o, ended
}

// end kills the process, and returns once it has stopped.
func (c *child) end() {
	c.kill()
	for ended := true; ended; {
		_, ended = c.run("--version")
	}
}

// spawn starts a server in a process of its own. Its stop sends the signal, and expects a clean exit.
func (w *world) spawn(signal os.Signal, args ...string) *server {
	w.t.Helper()
	var out output
	s, process := &server{world: w, errs: &output{}},
		w.command("program", append([]string{"--no-open", "--listen", "127.0.0.1:0"}, args...)...)
	process.Stdout, process.Stderr, process.Cancel, process.WaitDelay = &out, s.errs, func() error { return nil }, patience
	must(w.t, process.Start())
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = process.Wait()
		// It ends the wait for an address that will not come.
		_, _ = io.WriteString(&out, "\n")
	}()
	s.stop = sync.OnceFunc(func() {
		_ = process.Process.Signal(signal)
		<-done
		if !process.ProcessState.Success() {
			w.t.Errorf("the server ended with %s: %s", process.ProcessState, s.errs)
		}
	})
	w.t.Cleanup(s.stop)
	eventually(w.t, "the server prints its address", func() bool { return strings.HasSuffix(out.String(), "\n") })
	var started bool
	if s.url, _, started = strings.Cut(out.String(), "/?token="); !started {
		w.t.FailNow()
	}
	return s
}

// runApart runs a command in a process of its own, so that gh and the AWS library see this world's environment and no other.
func (w *world) runApart(args ...string) outcome {
	w.t.Helper()
	var out, errs output
	process := w.command("program", args...)
	process.Stdout, process.Stderr = &out, &errs
	_ = process.Run()
	return outcome{strings.TrimSpace(out.String()), errs.String(), process.ProcessState.ExitCode()}
}

func (w *world) okApart(args ...string) outcome {
	w.t.Helper()
	o := w.runApart(args...)
	if o.Status != 0 {
		w.t.Fatalf("turnfold %s: status %d: %s", strings.Join(args, " "), o.Status, o.Errs)
	}
	return o
}

func (w *world) failsApart(want string, args ...string) {
	w.t.Helper()
	if o := w.runApart(args...); o.Status == 0 || !strings.Contains(o.Errs, want) {
		w.t.Errorf("turnfold %s: status %d with %q, want a failure with %q", strings.Join(args, " "), o.Status, o.Errs, want)
	}
}

func (w *world) linksApart() (links []linkJSON) {
	w.t.Helper()
	must(w.t, json.Unmarshal([]byte(w.okApart("shares", "--json").Out), &links))
	return links
}
