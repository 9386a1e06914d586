//go:build linux

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// loss is one way to lose a chat.
type loss struct {
	about  string
	happen func() error
}

func (c *check) losses() []loss {
	losses := []loss{
		{"its files were deleted", func() error { return os.RemoveAll(filepath.Join(c.home, c.agent.chats)) }},
		{"the home folder was deleted", c.loseHome},
	}
	if c.agent.remove == "" {
		return losses
	}
	return append(losses, loss{"the agent deleted it", func() error {
		_, err := c.output(c.agent.program, strings.Fields(fill(c.agent.remove, c.id))...)
		return err
	}})
}

// loseHome also takes any index or state that the agent keeps apart from its transcripts.
func (c *check) loseHome() error { return errors.Join(os.RemoveAll(c.home), c.writeSettings()) }

// restores loses the chat in each way, and has the agent resume it after `turnfold restore`.
func (c *check) restores() error {
	if c.agent.chats == "" {
		c.report("restore refuses a database's rows", c.refusesRestore())
		return nil
	}
	for _, loss := range c.losses() {
		if err := c.lose(c.id, loss.happen); err != nil {
			return fmt.Errorf("%s: %w", loss.about, err)
		}
		c.report(loss.about+": the archive has the chat", c.compare())
		restored, err := c.restore(c.id)
		if err != nil {
			return err
		}
		c.report(fmt.Sprintf("  %d files restored, byte for byte", len(restored)), sameFiles(c.originals, restored))
		if err := c.play(recall("  resumed with all its turns", len(c.played))); err != nil {
			return fmt.Errorf("resuming after %s: %w", loss.about, err)
		}
	}
	if c.agent.fork != "" {
		c.report("a fork restored by itself resumes with the turns that it inherited", c.restoreFork())
	}
	return nil
}

func (c *check) refusesRestore() error {
	_, err := c.output("turnfold", "restore", c.id)
	if err == nil || !strings.Contains(err.Error(), "writes to no agent's database") {
		return errors.Join(errors.New("restore should say why it cannot"), err)
	}
	return nil
}

// lose indexes a chat and then loses it.
func (c *check) lose(id string, happen func() error) error {
	if _, err := c.output("turnfold", "index"); err != nil {
		return err
	}
	if err := happen(); err != nil {
		return err
	}
	// Otherwise a later resume would prove nothing about restore.
	if _, err := c.take(recall("", len(c.played)), fill(c.agent.resume, id), nil); err == nil {
		return errors.New("the agent still resumes the chat")
	}
	return nil
}

func (c *check) restore(id string) (map[string]string, error) {
	if _, err := c.output("turnfold", "restore", id); err != nil {
		return nil, err
	}
	return c.chatFiles()
}

func (c *check) restoreFork() error {
	forking := recall("", len(c.played))
	if _, err := c.take(forking, fill(c.agent.fork, c.id), nil); err != nil {
		return err
	}
	ids, err := c.sessions()
	if ids = slices.DeleteFunc(ids, func(id string) bool { return id == c.id }); err != nil || len(ids) != 1 {
		return errors.Join(fmt.Errorf("turnfold should list one fork, but lists %v", ids), err)
	}
	if err := c.lose(ids[0], c.loseHome); err != nil {
		return err
	}
	if _, err := c.restore(ids[0]); err != nil {
		return err
	}
	request, err := c.take(recall("", len(c.played)+1), fill(c.agent.resume, ids[0]), nil)
	if err != nil {
		return err
	}
	return remembers(request, append(c.played, forking))
}

// noteOriginals is called after every turn, since Gemini CLI deletes a chat's side files when it resumes it.
func (c *check) noteOriginals() error {
	if c.agent.chats == "" {
		return nil
	}
	files, err := c.chatFiles()
	maps.Copy(c.originals, files)
	return err
}

// chatFiles reads every file in the agent's folder of transcripts.
func (c *check) chatFiles() (map[string]string, error) {
	files := map[string]string{}
	return files, filepath.WalkDir(filepath.Join(c.home, c.agent.chats), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		files[path] = string(content)
		return err
	})
}

func sameFiles(originals, restored map[string]string) error {
	faults := []error{differs("the files", slices.Sorted(maps.Keys(originals)), slices.Sorted(maps.Keys(restored)))}
	for path, content := range restored {
		if original, known := originals[path]; known && original != content {
			faults = append(faults, fmt.Errorf("%s differs from the original", path))
		}
	}
	return errors.Join(faults...)
}
