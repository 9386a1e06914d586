package reader

import (
	"path/filepath"
	"regexp"
	"strings"

	"turnfold/replay"
)

// temporaryFolder matches where systems keep temporary files. A path that starts with two slashes is on another machine.
var temporaryFolder = regexp.MustCompile(`(?i)^(/var/folders/|/private/var/folders/|([a-z]:)?(/[^/]+)*/te?mp/)`)

// Spilled returns output that the agent moved to a file in the given folder. Only what follows
// the folder's name in the recorded path is used, so the file is found after a move, and no other can be named.
func (o *Out) Spilled(owner *replay.Head, folder, recorded string) (text string, found bool) {
	below := Below(strings.ReplaceAll(recorded, `\`, "/"), filepath.Base(folder))
	name := filepath.Join(below...)
	if !filepath.IsLocal(name) {
		return "", false
	}
	text, _ = o.SideFile(owner, folder, name)
	return text, text != ""
}

// SpilledToTemp returns output that the agent moved to a temporary folder. Other programs'
// files are there too, so its name must be one that the agent gives.
func (o *Out) SpilledToTemp(owner *replay.Head, recorded string, names *regexp.Regexp) (text string, found bool) {
	path := filepath.Clean(recorded)
	if !filepath.IsAbs(path) || !temporaryFolder.MatchString(filepath.ToSlash(path)) || !names.MatchString(filepath.Base(path)) {
		return "", false
	}
	text, _ = o.SideFile(owner, filepath.Dir(path), filepath.Base(path))
	return text, text != ""
}

// WithTail adds the end of some output to the file that should hold all of it, if the agent stopped writing that early.
func WithTail(spilled, tail string) string {
	const enoughToKnow = 200
	if tail = strings.TrimSpace(tail); strings.Contains(spilled, tail[:min(len(tail), enoughToKnow)]) {
		return spilled
	}
	return spilled + "\n…\n" + tail
}
