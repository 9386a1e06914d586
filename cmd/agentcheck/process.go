//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const commandLimit = 3 * time.Minute

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+\S*`)

func (c *check) makeFolders() error {
	for _, folder := range []string{c.project, c.model.requests, filepath.Join(c.work, "tmp")} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
	}
	if err := c.writeSettings(); err != nil {
		return err
	}
	_, err := c.output("git", "init")
	return errors.Join(err, os.WriteFile(filepath.Join(c.project, editedFile), []byte(oldLine+"\n"), 0o600))
}

func (c *check) writeSettings() error {
	for name, content := range c.agent.settings {
		path := filepath.Join(c.home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(c.expand(content)), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (c *check) expand(setting string) string {
	return strings.NewReplacer("$MODEL", c.modelURL, "$PROJECT", c.project, "$TMP", filepath.Join(c.work, "tmp")).Replace(setting)
}

// command inherits no variable but the PATH.
func (c *check) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.WaitDelay = c.project, 5*time.Second
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + c.home, "PWD=" + c.project, c.expand("TMPDIR=$TMP"), "SHELL=/bin/bash", "LANG=C.UTF-8",
		"TURNFOLD_DATA=" + filepath.Join(c.work, "turnfold"),
	}
	for _, variable := range c.agent.variables {
		command.Env = append(command.Env, c.expand(variable))
	}
	return command
}

func (c *check) output(program string, args ...string) (string, error) {
	return c.pipe("", program, args...)
}

func (c *check) pipe(input, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), commandLimit)
	defer cancel()
	var out, complaints strings.Builder
	command := c.command(ctx, program, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &out, &complaints
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("%s %q: %w\n%s%s", program, args, err, &out, &complaints)
	}
	return out.String(), nil
}
