//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"turnfold/replay/formats/sample"
)

// feed reads the archive as another machine's, through a pipe in place of ssh.
func (b *bench) feed() {
	home := filepath.Join(b.work, "devbox")
	projects, sent, enter := filepath.Join(home, ".claude", "projects"), filepath.Join(home, "sent"), filepath.Join(home, "enter")
	check(os.MkdirAll(projects, 0o700))
	check(os.Symlink(must(filepath.Abs(b.archive)), filepath.Join(projects, "archive")))
	check(os.WriteFile(enter, fmt.Appendf(nil, `env -i HOME=%q "$@" | tee %q`, home, sent), 0o600))
	took, peak := b.run("fed", "sources", "add", "devbox", "--via", fmt.Sprintf("/bin/sh %q", enter), "--program", b.binary)
	row("A first feed, until fully searchable", "%s, peak %d MB, %d MB sent", ratio(took, b.j, "J"), peak, must(os.Stat(sent)).Size()/1e6)

	chat := sample.NewChat("appended", time.Now()).User("Begin.")
	check(chat.Flush(projects))
	s := b.serve("fed")
	defer s.stop()
	await := func(path, text string) {
		for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(2 * time.Millisecond) {
			if page, _ := s.get(path, false); strings.Contains(page, text) {
				return
			}
		}
		check(fmt.Errorf("%s did not show %q within a minute", path, text))
	}
	await("/", "Begin.")
	row("A line appended there is served here", "%s", round(median(11, func() time.Duration {
		time.Sleep(200 * time.Millisecond)
		text := fmt.Sprint("appended at ", time.Now().UnixNano())
		return timed(func() {
			check(chat.User(text).Flush(projects))
			await("/sessions/appended?end=1", text)
		})
	})))
	row("The page of sources", "%s", round(median(21, func() time.Duration { return s.time("/sources") })))
}
