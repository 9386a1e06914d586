package codex_test

import (
	"fmt"
	"strings"
	"testing"

	"turnfold/replay/formats/formattest"
	"turnfold/replay/price"
)

func TestTiersAndSearchesArePriced(t *testing.T) {
	tier := func(name string) string {
		return event("thread_settings_applied", `,"thread_settings":{"service_tier":"`+name+`"}`)
	}
	count := func(total int) string {
		return event("token_count", fmt.Sprintf(`,"info":{"total_token_usage":{"input_tokens":%d},"last_token_usage":{"input_tokens":100000}}`, total))
	}
	file := strings.Join([]string{
		meta(parentID, ""), started(turn1), line("turn_context", `"model":"gpt-5.5"`), prompt("Go."),
		tier("priority"), count(100_000),
		item("web_search_call", `,"action":{"type":"search","query":"q"}`), item("web_search_call", `,"action":{"type":"open_page","url":"u"}`),
		tier("default"), count(200_000), count(300_000), done,
	}, "\n")
	session := formattest.Session(t, formattest.WriteIn(t, t.TempDir(), "rollout.jsonl", file))
	if got, want := price.List().Cost(session.Usage).USD, 1.25+0.01+0.5+0.5; got != want {
		t.Errorf("$%v, want $%v", got, want)
	}
}
