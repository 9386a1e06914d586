package opencode

import (
	"path/filepath"
	"regexp"
	"strings"

	"turnfold/replay/formats/reader"
)

// How a preview names the file with the whole output. Version 1 keeps a command's last lines after the notice, and version 2 before it.
var (
	noticeV1 = regexp.MustCompile(`^\.\.\.output truncated\.\.\.\n\nFull output saved to: ([^\n]+)\n`)
	noticeV2 = regexp.MustCompile(`^\[[^\n]*full output saved to ([^\n]+)\]$`)
)

// wholeOutput returns the preview if the file that it was cut from is gone.
func (s *session) wholeOutput(state callState) string {
	if s.folder == "" || !state.metadata.Get("truncated").Bool() {
		return state.output
	}
	recorded, tail := state.metadata.Get("outputPath").Str, ""
	before, last := reader.LastLine(state.output)
	if notice := noticeV1.FindStringSubmatch(state.output); notice != nil {
		recorded, tail = notice[1], state.output[len(notice[0]):]
	} else if notice := noticeV2.FindStringSubmatch(last); notice != nil {
		recorded, tail = notice[1], before
	}
	folder := "tool-output"
	if strings.HasSuffix(recorded, ".out") {
		folder = "shell"
	}
	spilled, found := s.out.Spilled(s.head, filepath.Join(s.folder, folder), recorded)
	if !found {
		return state.output
	}
	return reader.WithTail(spilled, tail)
}
