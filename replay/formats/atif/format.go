// Package atif reads trajectories in Harbor's Agent Trajectory Interchange Format.
package atif

import (
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// Format reads every 1.x version. Trajectories have no usual folder, and none can be resumed.
var Format = reader.Format{
	Name:           "atif",
	ClaimsDocument: claims,
	ReadDocument:   readDocument,
	Companions:     companions,
}

func claims(start string) bool {
	if !strings.Contains(start, `"ATIF-`) && !strings.Contains(start, `"step_id"`) {
		return false
	}
	first := gjson.Get(start, "steps.0")
	return strings.HasPrefix(gjson.Get(start, "schema_version").Str, "ATIF-") || first.Get("step_id").Exists() && first.Get("source").Exists()
}

func readDocument(path string, body io.Reader, out *reader.Out) error {
	t, err := parse(body, out)
	if err != nil {
		return err
	}
	head := replay.Head{ID: t.id(path), Surface: replay.Main}
	if parent := parentOf(path, out); parent != "" {
		head = subagentHead(parent, reader.Stem(path))
	}
	t.read(head, out)
	return nil
}
