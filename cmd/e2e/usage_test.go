package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

func spend(c *sample.Chat, id, model string, input int) *sample.Chat {
	return spendCached(c, id, model, input, 0)
}

func spendCached(c *sample.Chat, id, model string, input, cached int) *sample.Chat {
	usage := object{"input_tokens": input, "cache_read_input_tokens": cached}
	return c.Record("assistant", object{"message": object{"id": id, "model": model, "content": "Done.", "usage": usage}})
}

func TestUsage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	original := sample.NewChat(sample.UUID("original"), longAgo).User("Go.")
	original.Record("assistant", object{"message": object{"content": []object{{"type": "tool_use", "id": "c", "name": "Bash"}}}}).
		Result("c", "no", true, nil)
	spend(original, "msg_1", "claude-sonnet-4-6", 1_000_000)
	// A resumed session starts with a copy of its original's records.
	resumed := sample.NewChat(sample.UUID("resumed"), longAgo.Add(48*time.Hour))
	resumed.Lines, resumed.Parent = slices.Clone(original.Lines), original.Parent
	spend(resumed.User("More."), "msg_2", "claude-sonnet-4-6", 2_000_000)
	local := sample.NewChat("local", longAgo)
	local.Dir = "/home/dev/ledger"
	w.write(original, resumed, spend(local.User("Go."), "msg_3", "my-model", 500_000))

	s := w.serve()
	page := s.page("/usage", header{"Cookie", "turnfold_zone=UTC"})
	equal(t, "total", texts(page.Find("#total dd")), []string{"≥ $9.00", "3.5M", "0%", "3", "2"})
	year := ", 2026"
	if w.now().Year() == 2026 {
		year = ""
	}
	equal(t, "days", texts(page.Find("#days td")), []string{"Aug 27" + year, "2M", "$6.00", "Aug 25" + year, "1.5M", "≥ $3.00"})
	equal(t, "projects", texts(page.Find("#projects td")), []string{"voice-memos", "3M", "$9.00", "ledger", "500k", "no price"})
	equal(t, "models", texts(page.Find("#models td:first-child")), []string{"claude-sonnet-4-6", "my-model"})
	equal(t, "tools", texts(page.Find("#tools a, #tools td + td")), []string{"Commands", "Bash 1", "1", "1 (100%)"})
	equal(t, "the axis", texts(page.Find(".stacks .scale")), []string{"$0", "$2", "$4", "$6"})
	equal(t, "the bars", texts(page.Find(".stacks .value")), []string{"$3.0", "$6.0"})
	equal(t, "active days on the map", s.page("/usage?q=on:2026", inUTC).Find("svg.heat rect:not(.heat0)").Length(), 2)
	holds(t, text(page.Find("#unpriced")), "my-model", filepath.Join(w.data, "prices.tsv"))
	holds(t, w.ok("usage"), "3.5M", "No price is known for my-model")
	holds(t, text(s.page("/usage?days=7").Find("main")), "No tokens or tool calls were recorded")

	must(t, os.WriteFile(filepath.Join(w.data, "prices.tsv"), []byte("\uFEFFmy-model\t4\t8\r\nclaude-sonnet-4-6\t1\t1\r\n"), 0o600))
	equal(t, "with the user's prices", decoded[struct{ Total usageJSON }](w, "usage", "--json").Total,
		usageJSON{Tokens: 3_500_000, CostUSD: new(5.0)})
}
