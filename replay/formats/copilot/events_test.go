package copilot_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

var (
	start   = event("session.start", `"sessionId":"s1","context":{"cwd":"/src/shop","branch":"main"}`)
	callEnd = event("assistant.turn_end", "")
)

func event(kind, data string) string { return fmt.Sprintf(`"type":%q,"data":{%s}`, kind, data) }

func user(text, more string) string {
	return event("user.message", fmt.Sprintf(`"content":%q,"transformedContent":"<reminder/>"%s`, text, more))
}

func say(text string) string {
	return event("assistant.message", fmt.Sprintf(`"content":%q,"outputTokens":5`, text))
}

func request(name, arguments string) string {
	return event("assistant.message", fmt.Sprintf(`"content":"","toolRequests":[{"toolCallId":%q,"name":%[1]q,"arguments":%s}]`,
		name, arguments))
}

func complete(name, content, details string) string {
	return event("tool.execution_complete",
		fmt.Sprintf(`"toolCallId":%q,"success":true,"result":{"content":%q,"detailedContent":%q}`, name, content, details))
}

// lines gives each event an id and a time.
func lines(events ...string) []string {
	numbered := slices.Concat([]string{start}, events)
	for i, members := range numbered {
		numbered[i] = fmt.Sprintf(`{%s,"id":"e%d","timestamp":"2026-05-01T10:00:%02[2]dZ"}`, members, i)
	}
	return numbered
}

func read(t *testing.T, events ...string) *replay.Played {
	t.Helper()
	return formattest.Session(t, formattest.Write(t, "events.jsonl", lines(events...)...))
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
