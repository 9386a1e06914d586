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

// restores loses the chat in two ways, and has the agent resume it after each `turnfold restore`.
func (c *check) restores() error {
	if c.agent.chats == "" {
		c.report("restore refuses a database's rows", c.refusesRestore())
		return nil
	}
	losses := []struct {
		about, folder string
		then          turn
	}{
		{"its files were deleted", filepath.Join(c.home, c.agent.chats), afterDeletion},
		// This also takes any index or state that the agent keeps elsewhere.
		{"the home folder was deleted", c.home, afterNewHome},
	}
	for _, loss := range losses {
		originals, restored, err := c.loseAndRestore(loss.folder)
		if err != nil {
			return fmt.Errorf("restoring after %s: %w", loss.about, err)
		}
		c.report(fmt.Sprintf("%d files restored after %s", len(restored), loss.about), sameFiles(originals, restored))
		if err := c.play(loss.then); err != nil {
			return fmt.Errorf("resuming after %s: %w", loss.about, err)
		}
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

func (c *check) loseAndRestore(folder string) (originals, restored map[string]string, err error) {
	if _, err := c.output("turnfold", "index"); err != nil {
		return nil, nil, err
	}
	if originals, err = c.chatFiles(); err != nil {
		return nil, nil, err
	}
	if err := errors.Join(os.RemoveAll(folder), c.writeSettings()); err != nil {
		return nil, nil, err
	}
	// Without this, a resume could succeed from something that restore did not write.
	if c.prompt(c.id, "Is anyone there?") == nil {
		return nil, nil, errors.New("the agent resumed the chat while it was deleted")
	}
	c.report("the chat is whole in the archive, and the agent cannot resume it", c.compare())
	if _, err := c.output("turnfold", "restore", c.id); err != nil {
		return nil, nil, err
	}
	restored, err = c.chatFiles()
	return originals, restored, err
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
	faults := []error{differs("files", slices.Sorted(maps.Keys(originals)), slices.Sorted(maps.Keys(restored)))}
	for path, content := range restored {
		if original, known := originals[path]; known && original != content {
			faults = append(faults, fmt.Errorf("%s differs from the original", path))
		}
	}
	return errors.Join(faults...)
}
