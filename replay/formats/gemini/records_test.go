package gemini_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

const (
	header  = `{"sessionId":"abcd1234-0","projectHash":"p","startTime":"2026-05-01T10:00:00Z"}`
	setup   = "<session_context>\nThis is the Gemini CLI.\n- **Workspace Directories:**\n  - /src/shop\n</session_context>"
	summary = "<scratchpad>Hm</scratchpad>\n<state_snapshot>So far</state_snapshot>"
)

// record makes message n, written n seconds in.
func record(n int, kind, members string) string {
	return fmt.Sprintf(`{"id":"m%d","timestamp":"2026-05-01T10:%02d:%02dZ","type":%q,%s}`, n, n/60, n%60, kind, members)
}

func parts(texts ...string) string {
	for i, text := range texts {
		texts[i] = fmt.Sprintf(`{"text":%q}`, text)
	}
	return `"content":[` + strings.Join(texts, ",") + `]`
}

func user(n int, texts ...string) string { return record(n, "user", parts(texts...)) }
func copied(n int, text string) string   { return record(n, "gemini", parts(text)) }

func status(n int, kind, text string) string {
	return record(n, kind, fmt.Sprintf(`"content":%q`, text))
}

func reply(n int, text string, calls ...string) string {
	return record(n, "gemini", fmt.Sprintf(`"content":%q,"model":"m","tokens":{"input":10,"cached":4,"output":2,"thoughts":3,"tool":1},"toolCalls":[%s]`,
		text, strings.Join(calls, ",")))
}

func call(name, arguments, state, output, more string) string {
	return fmt.Sprintf(`{"id":%q,"name":%[1]q,"args":%s,"status":%q,"result":[{"functionResponse":{"response":{"output":%q}}}]%s}`,
		name, arguments, state, output, more)
}

func history(messages ...string) string {
	return `{"$set":{"messages":[` + strings.Join(messages, ",") + `]}}`
}

func read(t *testing.T, records ...string) *replay.Played {
	t.Helper()
	return formattest.Session(t, formattest.Write(t, "session-1.jsonl", append([]string{header}, records...)...))
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
