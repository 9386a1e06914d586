package redact_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/redact"
)

// repeated gives what a link shows of a value that a tool printed and the agent then used, and whether the owner is told of it.
func repeated(t *testing.T, tool replay.Tool, name, value string) (shown string, isOffered bool) {
	t.Helper()
	transcript := session(
		replay.Event{Kind: replay.About, Facts: &replay.Facts{Dir: "/srv/shopfront"}},
		replay.Event{Kind: replay.Prompt, Text: "Go"},
		replay.Event{Kind: replay.Call, ID: "look", Tool: &tool},
		replay.Event{Kind: replay.Result, ID: "look", Text: name + "=" + value},
		replay.Event{Kind: replay.Call, ID: "use", Tool: &replay.Tool{Kind: replay.ToolRun, Target: "sh go.sh " + value}},
		replay.Event{Kind: replay.Message, Text: "Took `" + value + "`, so " + value + " works."},
	)
	result := mustPrepare(t, transcript, excerpt.Selection{Content: excerpt.Work}, redact.Options{})
	for _, e := range result.Snapshot.Events {
		if e.Kind == replay.Call && e.ID == "use" {
			shown += e.Tool.Target + "; "
		} else if e.Kind == replay.Message {
			shown += e.Text
		}
	}
	return strings.ReplaceAll(shown, value, "V"), len(result.Private) == 1 && result.Private[0].Text == value
}

func TestHowFarARepeatedValueIsHidden(t *testing.T) {
	const (
		all     = "sh go.sh [REDACTED]; Took `[REDACTED]`, so [REDACTED] works."
		asValue = "sh go.sh [REDACTED]; Took `[REDACTED]`, so V works."
		none    = "sh go.sh V; Took `V`, so V works."
	)
	file, env := replay.Tool{Kind: replay.ToolRead, Target: ".env"}, replay.Tool{Kind: replay.ToolRun, Target: "env"}
	both, inFile := []replay.Tool{file, env}, []replay.Tool{file}
	for _, c := range []struct {
		tools              []replay.Tool
		name, values, want string
		offered            bool
	}{
		{both, "DB_PASSWORD", "blue-otter-lamp correcthorsebattery plumquartz PlumQuartz blue_otter_lamp zebrafish 48213977 kx7qp", all, false},
		{both, "DB_PASSWORD", "invoice Welcome 4821", asValue, true},
		{both, "DB_PASSWORD", "postgres admin shopfront", none, true},
		{inFile, "STRIPE", "zebrafish marigold42 kx7qp2", all, false},
		{inFile, "STRIPE", "blue-otter-lamp", asValue, true},
		{inFile, "RAILS", "production 3000 true api.globex.test", none, false},
		{inFile, "APP_NAME", "turnpike", none, false},
		{inFile, "AWS_REGION", "us-east-1", none, false},
	} {
		for _, tool := range c.tools {
			for value := range strings.FieldsSeq(c.values) {
				if got, offered := repeated(t, tool, c.name, value); got != c.want || offered != c.offered {
					t.Errorf("%s=%s from %s: got %q, offered: %v", c.name, value, tool.Target, got, offered)
				}
			}
		}
	}
}

func TestSecretsAreLearntFromOtherVersions(t *testing.T) {
	transcript := session(
		replay.Event{Kind: replay.Prompt, Text: "use marigold42 or zebrafish"},
		replay.Event{Kind: replay.Call, ID: "c", Tool: &replay.Tool{Kind: replay.ToolRead, Target: ".env"}},
	)
	snapshot, _ := mustSnapshot(t, transcript, whole, redact.Options{Elsewhere: []replay.Log{&replay.EventList{
		{Kind: replay.Prompt, Text: "DB_PASSWORD=marigold42"}, {Kind: replay.Result, ID: "c", Text: "STRIPE=zebrafish"},
	}}})
	if diff := cmp.Diff("use [REDACTED] or [REDACTED]", snapshot.Events[0].Text); diff != "" {
		t.Error(diff)
	}
}
