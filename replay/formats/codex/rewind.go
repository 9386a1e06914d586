package codex

import (
	"io/fs"
	"math"
	"path/filepath"
	"regexp"
	"slices"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// A rewind leaves the thread's file as it is, and starts another whose name adds an id that sorts by time.
var partName = regexp.MustCompile(`^rollout-[\dT-]{19}-([\da-f-]{36})(?:_([\da-f-]{36}))?\.jsonl(?:\.zst)?$`)

func partOf(path string) (id, part string) {
	if match := partName.FindStringSubmatch(filepath.Base(path)); match != nil {
		return match[1], match[2]
	}
	return "", ""
}

// findParts lists the files of the thread that path is one of.
func findParts(disk fs.FS, path string) []string {
	id, _ := partOf(path)
	if id == "" {
		return nil
	}
	pattern := "rollout-*-" + id + "*"
	home := homeOf(path)
	if home == "" {
		return reader.Glob(disk, filepath.Dir(path), pattern)
	}
	return slices.Concat(reader.Glob(disk, home, liveFolder+"/*/*/*/"+pattern), reader.Glob(disk, home, archivedFolder+"/"+pattern))
}

// start is how the thread stood when a turn began.
type start struct {
	Ordinal int64
	Total   usage
	// Opener is the turn's id, unless nothing opened it.
	Opener string `json:",omitempty"`
}

// rewindToHeader withdraws the turns whose ordinals a new file's header goes back over.
func (s *step) rewindToHeader() {
	kept := slices.IndexFunc(s.Starts, func(turn start) bool { return turn.Ordinal >= s.ordinal.Int() })
	if kept < 0 || !s.ordinal.Exists() {
		return
	}
	s.release()
	s.Total, s.Starts, s.Turn, s.Wakers = s.Starts[kept].Total, s.Starts[:kept], turn{}, nil
	rewind := replay.Event{Kind: replay.Rewind, Count: math.MaxInt32}
	for _, turn := range s.Starts {
		if turn.Opener != "" {
			rewind.ID, rewind.Count = turn.Opener, 0
		}
	}
	s.emit(rewind)
}
