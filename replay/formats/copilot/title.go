package copilot

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// readTitle looks for a new title, which is kept beside the log and not in it.
func (s *step) readTitle() {
	if s.thread != s.Main || filepath.Base(s.path) != eventsFile {
		return
	}
	workspace, _ := s.out.SideFile(&s.Head, filepath.Dir(s.path), "workspace.yaml")
	title := cmp.Or(scalar(workspace, "name"), scalar(workspace, "summary"))
	if title = replay.Label(title); title == "" || title == s.Title {
		return
	}
	s.Title = title
	facts := replay.Facts{Title: title, TitleRank: replay.TitleGenerated}
	if scalar(workspace, "user_named") == "true" {
		facts.TitleRank = replay.TitleChosen
	}
	s.about(facts)
}

// scalar reads a top-level string from flat YAML, with its lines joined.
func scalar(yaml, key string) string {
	_, rest, found := strings.Cut("\n"+yaml, "\n"+key+":")
	if !found {
		return ""
	}
	var lines []string
	for line := range strings.Lines(rest) {
		if len(lines) > 0 && !strings.ContainsAny(line[:1], " \r\n") {
			break
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	value := strings.TrimSpace(strings.Join(lines, " "))
	switch {
	case strings.HasPrefix(value, "|"), strings.HasPrefix(value, ">"):
		return strings.Join(lines[1:], " ")
	case strings.HasPrefix(value, `"`):
		return gjson.Parse(value).Str
	case strings.HasPrefix(value, "'"):
		return strings.ReplaceAll(strings.TrimSuffix(value[1:], "'"), "''", "'")
	case value == "null":
		return ""
	}
	return value
}
