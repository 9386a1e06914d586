// Package native reads turnfold's own JSON export.
package native

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// Format reads turnfold/1. Turns and totals are derived, so only the head, the
// events and the subagents are read.
var Format = reader.Format{
	Name: "turnfold",
	ClaimsDocument: func(start string) bool {
		return strings.HasPrefix(gjson.Get(start, "format").Str, "turnfold/") ||
			gjson.Get(start, "events.0.kind").Exists() && gjson.Get(start, "agent").Exists()
	},
	ReadDocument: func(_ string, body io.Reader, out *reader.Out) error {
		// Exports can follow one another in a file.
		decoder := jsontext.NewDecoder(body, reader.Lenient...)
		for more := true; more; more = decoder.PeekKind() == '{' {
			transcript, err := decode(decoder)
			if err != nil {
				return err
			}
			emit(transcript, out)
		}
		return nil
	},
}

// document is an export without what is derived.
type document struct {
	Format string `json:"format"`
	replay.Transcript
}

// Write writes the part of an export that is read back.
func Write(w io.Writer, transcript *replay.Transcript) error {
	return json.MarshalWrite(w, &document{replay.ExportFormat, *transcript}, reader.Lenient...)
}

// Decode parses an export. It trusts nothing in it to be consistent.
func Decode(body io.Reader) (*replay.Transcript, error) {
	return decode(jsontext.NewDecoder(body, reader.Lenient...))
}

func decode(decoder *jsontext.Decoder) (*replay.Transcript, error) {
	var document document
	if err := json.UnmarshalDecode(decoder, &document); err != nil {
		return nil, reader.BadJSON(err)
	}
	if document.Format != replay.ExportFormat {
		return nil, fmt.Errorf("it is in the format %q, and this turnfold reads %s", document.Format, replay.ExportFormat)
	}
	if document.ID == "" || document.Agent == "" || document.Events == nil {
		return nil, errors.New(`the export lacks its "id", "agent" or "events"`)
	}
	document.Surface = cmp.Or(document.Surface, replay.Main)
	flatten(&document.Transcript)
	return &document.Transcript, nil
}

// flatten makes every descendant a direct subagent of root, with an id of its own.
func flatten(root *replay.Transcript) {
	taken := map[string]bool{"": true, root.ID: true}
	queue := root.Subagents
	root.Subagents = nil
	for ; len(queue) > 0; queue = queue[1:] {
		subagent := queue[0]
		if subagent == nil {
			continue
		}
		for id := subagent.ID; taken[subagent.ID]; {
			subagent.ID = fmt.Sprintf("%s-%d", id, len(taken))
			id = subagent.ID
		}
		taken[subagent.ID] = true
		queue = append(queue, subagent.Subagents...)
		subagent.Agent, subagent.Parent, subagent.Subagents = root.Agent, root.ID, nil
		subagent.Surface = cmp.Or(subagent.Surface, replay.Subagent)
		root.Subagents = append(root.Subagents, subagent)
	}
}

func emit(transcript *replay.Transcript, out *reader.Out) {
	for _, event := range transcript.Events {
		// The first release kept whole records in these, which must reach no page.
		if event.Raw() {
			event.Text = ""
		}
		if event.Kind != replay.Dropped {
			out.Emit(&transcript.Head, event)
		}
	}
	out.Close(&transcript.Head)
	for _, subagent := range transcript.Subagents {
		emit(subagent, out)
	}
}
