package cursor

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// The markers that start a section of the text form, each at the start of a line.
const (
	userMarker      = "user:"
	assistantMarker = "assistant:"
	thinkingMarker  = "[Thinking]"
	callMarker      = "[Tool call] "
	resultMarker    = "[Tool result]"
)

func claimsText(start string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(start), "\n")
	return strings.TrimSpace(first) == userMarker && (strings.Contains(rest, "<user_query>") || strings.Contains(rest, "\n"+assistantMarker))
}

// textReader gathers the lines of one section at a time.
type textReader struct {
	*chat
	out *reader.Out
	// marker started the section, and rest is what followed it on its line.
	marker, rest string
	lines        []string
	// closing is the tag that the text is inside. Until it comes, markers are plain text.
	closing string
	calls   int
	// waiting lists the calls whose results have not come, oldest first.
	waiting []waitingCall
}

type waitingCall struct{ id, name string }

func readText(path string, body io.Reader, out *reader.Out) error {
	r := textReader{chat: newChat(path), out: out}
	out.Touch(&r.Head, out.Modified)
	lines := bufio.NewReader(body)
	for out.Err() == nil {
		line, err := lines.ReadString('\n')
		r.take(strings.ToValidUTF8(strings.TrimRight(line, "\r\n"), "\uFFFD"))
		if err == io.EOF {
			r.flush("")
			break
		} else if err != nil {
			return err
		}
	}
	return out.Err()
}

func (r *textReader) take(line string) {
	if marker := r.markerOf(line); marker != "" {
		r.flush(marker)
		r.marker, r.rest, r.lines = marker, strings.TrimSpace(strings.TrimPrefix(line, marker)), nil
		return
	}
	r.lines = append(r.lines, line)
	switch {
	case r.marker == userMarker && strings.HasPrefix(line, "<user_query>"):
		r.closing = "</user_query>"
	case r.marker == assistantMarker && line == "<think>":
		r.closing = "</think>"
	}
	if strings.Contains(line, r.closing) {
		r.closing = ""
	}
}

func (r *textReader) markerOf(line string) string {
	// Files and prose can hold a role's name too, but seldom after a blank line.
	apart := len(r.lines) == 0 || r.lines[len(r.lines)-1] == "" || r.marker != callMarker
	switch role := strings.TrimRight(line, " "); {
	case r.closing != "":
		return ""
	case role == userMarker && apart:
		return userMarker
	case role == assistantMarker && apart, role == "A:" && (r.marker == userMarker || r.marker == resultMarker):
		return assistantMarker
	case r.marker == userMarker:
		return ""
	}
	for _, marker := range []string{thinkingMarker, callMarker, resultMarker} {
		if strings.HasPrefix(line, marker) {
			return marker
		}
	}
	return ""
}

// flush reads the section that the next marker ends.
func (r *textReader) flush(next string) {
	prose := r.lines
	switch r.marker {
	case userMarker:
		r.waiting = nil
		r.user(strings.Join(r.lines, "\n"), r.out)
		return
	case thinkingMarker:
		lines := append([]string{r.rest}, r.lines...)
		end := thinkingEnd(lines, next == callMarker)
		r.say(replay.Thinking, strings.Join(lines[:end], "\n"), r.out)
		prose = lines[end:]
	case callMarker:
		r.calls++
		id := "call-" + strconv.Itoa(r.calls)
		arguments, after := parseArguments(r.lines)
		r.waiting, prose = append(r.waiting, waitingCall{id, r.rest}), after
		r.call(id, r.rest, arguments, r.out)
	case resultMarker:
		prose = r.result()
	}
	text := strings.TrimSpace(strings.Join(prose, "\n"))
	if thought, found := strings.CutPrefix(text, "<think>"); found {
		thought, text, _ = strings.Cut(thought, "</think>")
		r.say(replay.Thinking, thought, r.out)
	}
	r.say(replay.Message, text, r.out)
}

// result gives the section's output to the oldest call of its tool, and returns the lines after it.
func (r *textReader) result() (prose []string) {
	output, prose := splitOutput(r.lines)
	id := ""
	if i := slices.IndexFunc(r.waiting, func(c waitingCall) bool { return r.rest == "" || c.name == r.rest }); i >= 0 {
		id = r.waiting[i].id
		r.waiting = slices.Delete(r.waiting, i, i+1)
	}
	if output != "" {
		r.emit(replay.Event{Kind: replay.Result, ID: id, Text: output}, r.out)
	}
	return prose
}
