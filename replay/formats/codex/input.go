package codex

import (
	"html"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const (
	agentsFile     = "# AGENTS.md"
	longestTagName = 64
)

// appContext is what an editor or the desktop app puts before a prompt: headed lists or elements, and then a heading for the request.
var appContext = regexp.MustCompile(`(?s)^\s*(?:# .*?## My request for Codex:|` +
	`(?:# [^\n]*:\r?\n|<[\w-]+context\b).*?\n## My request(?: for Codex)?:)`)

// input reads a message in the user's role, which the user often did not write.
// Only an event proves a prompt, so what may be one is held for it.
func (s *step) input(content gjson.Result) {
	texts, images := partsOf(content)
	for _, text := range texts {
		s.fragment(text)
	}
	typed := Typed(texts...)
	switch {
	case typed == "" && len(images) == 0:
	case s.Bare:
		s.prompt(typed, images, s.at)
	default:
		s.HeldInput = &held{s.raw, s.at}
	}
}

func (s *step) promptEvent(text string, images []replay.Image) {
	input := s.HeldInput
	s.HeldInput, s.PromptEvents = nil, true
	if input != nil && strings.Contains(input.Raw, `"input_image"`) {
		// The event has only the paths of pictures that came from files.
		_, images = partsOf(itemIn(input).Get("content"))
	}
	// Early versions wrote an event for the startup context too.
	text = request(reader.Unwrap(text, "user_instructions", "environment_context"))
	if s.Turn.Reviewing || text == "" && len(images) == 0 {
		return
	}
	s.release()
	s.prompt(text, images, s.at)
}

// unechoedInput is a prompt only in a file that has no events.
func (s *step) unechoedInput(input *held) {
	if !s.PromptEvents && !s.Turn.Reviewing {
		texts, images := partsOf(itemIn(input).Get("content"))
		s.prompt(Typed(texts...), images, input.At)
	}
}

func (s *step) prompt(text string, images []replay.Image, at int64) {
	s.open(replay.Event{Kind: replay.Prompt, Text: text, Images: images, At: at})
	s.Turn.Prompt = replay.KeyOf(text)
}

// Typed returns what the user typed in a message's parts, without what Codex adds.
func Typed(parts ...string) string {
	var typed []string
	for _, part := range parts {
		tag, _ := element(part)
		injected := strings.Contains(tag, "_") || tag == "skill" || strings.HasPrefix(part, agentsFile)
		aroundImage := part == "<image>" || part == "</image>" || strings.HasPrefix(part, "<image name=")
		if !injected && !aroundImage {
			typed = append(typed, part)
		}
	}
	return request(strings.Join(typed, "\n\n"))
}

func request(text string) string {
	if !strings.Contains(text, "## My request") {
		return text
	}
	if context := appContext.FindString(text); context != "" {
		return strings.TrimSpace(text[len(context):])
	}
	return text
}

// element splits text that is one XML element from end to end.
func element(text string) (tag, body string) {
	text = strings.TrimSpace(text)
	end := strings.IndexAny(text[:min(len(text), longestTagName)], " >")
	if !strings.HasPrefix(text, "<") || end < 0 {
		return "", ""
	}
	inner, closed := strings.CutSuffix(text, "</"+text[1:end]+">")
	if !closed {
		return "", ""
	}
	_, body, _ = strings.Cut(inner, ">")
	return text[1:end], strings.TrimSpace(body)
}

// fragment acts on a part that the harness wrote.
func (s *step) fragment(text string) {
	switch tag, body := element(text); tag {
	case "environment_context":
		if dir, found := reader.Tagged(body, "cwd"); found && s.Bare {
			s.about(replay.Facts{Dir: dir})
		}
	case "user_shell_command":
		s.shell(body)
	case "hook_prompt":
		s.release()
		s.emit(replay.Event{Kind: replay.End, Ending: replay.SentBack})
		s.emit(replay.Event{Kind: replay.Note, Text: "Stop hook feedback: " + html.UnescapeString(body)})
	case "subagent_notification":
		s.wake(subagentNotice(gjson.Parse(body)))
	case "goal_context", "codex_internal_context":
		if objective, found := reader.Tagged(body, "objective"); found && !s.Turn.Opened {
			s.wake(reader.Task("Goal", "", html.UnescapeString(objective)))
		}
	}
}

func (s *step) shell(body string) {
	command, _ := reader.Tagged(body, "command")
	_, report, _ := strings.Cut(body, "<result>")
	text, outcome := readReport(strings.TrimPrefix(strings.TrimSuffix(report, "\n</result>"), "\n"))
	output := replay.Event{Kind: replay.Output, Text: text, Outcome: reader.Notable(outcome)}
	s.release()
	if s.Turn.Bracketed && s.Turn.Opened {
		// Only a turn that a command opened has a place for output.
		output.Kind = replay.Note
	}
	s.open(replay.Event{Kind: replay.Shell, Text: strings.TrimSpace(command)})
	s.emit(output)
}
