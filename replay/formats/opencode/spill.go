package opencode

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"turnfold/replay/formats/reader"
)

// How a preview names the file with the whole output. A command's last lines follow the notice, unless that ends the preview.
var (
	noticeV1 = regexp.MustCompile(`^\.\.\.output truncated\.\.\.\n\nFull output saved to: ([^\n]+)\n`)
	noticeV2 = regexp.MustCompile(`(?m)^\[[^\n]*full output saved to ([^\n]+)\]$`)
)

// wholeOutput returns the preview if the file that it was cut from is gone.
func (s *session) wholeOutput(state callState) string {
	if s.folder == "" || !state.metadata.Get("truncated").Bool() {
		return state.output
	}
	recorded, tail := state.metadata.Get("outputPath").Str, ""
	if notice := cutAt(state.output); notice != nil {
		recorded, tail = notice.path, cmp.Or(strings.TrimSpace(notice.after), notice.before)
	}
	folder := "tool-output"
	if strings.HasSuffix(recorded, ".out") {
		folder = "shell"
	}
	spilled, found := s.Out.Spilled(s.Head, filepath.Join(s.folder, folder), recorded)
	if !found {
		return state.output
	}
	return reader.WithTail(spilled, tail)
}

type cutNotice struct{ before, path, after string }

func cutAt(preview string) *cutNotice {
	// A preview is long, and the second pattern is slow to fail on it.
	at := noticeV1.FindStringSubmatchIndex(preview)
	if at == nil && strings.Contains(preview, "full output saved to ") {
		at = noticeV2.FindStringSubmatchIndex(preview)
	}
	if at == nil {
		return nil
	}
	return &cutNotice{preview[:at[0]], preview[at[2]:at[3]], preview[at[1]:]}
}
