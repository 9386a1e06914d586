package codex

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// usage is tokens as Codex counts them: Input includes both kinds of cached token.
type usage struct{ Input, Cached, CacheWrite, Output int64 }

func usageOf(counts gjson.Result) usage {
	fields := reader.Split(counts)
	count := func(key string) int64 { return max(fields.Get(key).Int(), 0) }
	return usage{count("input_tokens"), count("cached_input_tokens"), count("cache_write_input_tokens"), count("output_tokens")}
}

// advance moves the running total, and returns what it grew by. One that shrank has started again.
func (t *thread) advance(total usage) usage {
	before := t.Total
	if total == (usage{}) {
		return usage{}
	}
	t.Total = total
	if total.Input < before.Input || total.Output < before.Output {
		return total
	}
	return usage{
		total.Input - before.Input,
		max(total.Cached-before.Cached, 0), max(total.CacheWrite-before.CacheWrite, 0), total.Output - before.Output,
	}
}

// countTokens takes the newest request's count, which is repeated until the total moves.
func (s *step) countTokens(info gjson.Result) {
	fields := reader.Split(info)
	total, last := usageOf(fields.Get("total_token_usage")), usageOf(fields.Get("last_token_usage"))
	// A fork that points at its parent's history starts from its parent's total.
	carriedOver := s.Total == usage{} && len(s.Ancestors) > 0 && !s.Worked
	spent := s.advance(total)
	if spent == (usage{}) || carriedOver {
		return
	}
	// The total also jumps where a file starts part-way, or passes on a reviewer's.
	if last != (usage{}) && last.Input < spent.Input {
		spent = last
	}
	s.spend(spent, last != usage{} && last.Input != spent.Input)
}

// spend names a request by its turn and the total after it, which a fork's copy keeps.
func (s *step) spend(spent usage, summed bool) {
	scope := s.Turn.ID
	if !sortsByTime(scope) {
		root := s.Head.ID
		if n := len(s.Ancestors); n > 0 {
			root = s.Ancestors[n-1]
		}
		scope = root + "/" + scope
	}
	s.emit(replay.Event{
		Kind: replay.Spent, ID: fmt.Sprint(scope, s.Total),
		Usage: &replay.Usage{Model: s.Model, Tier: s.Tier, Searches: s.Searches, Summed: summed, Tokens: replay.Tokens{
			Input: max(spent.Input-spent.Cached-spent.CacheWrite, 0), CacheRead: spent.Cached, CacheWrite: spent.CacheWrite, Output: spent.Output,
		}},
	})
	s.Searches = 0
}

// useTier notes the service tier of the thread's settings, which leave out the standard one.
func (t *thread) useTier(settings gjson.Result) {
	switch tier := settings.Get("service_tier").Str; tier {
	case "", "default", "auto":
		t.Tier = ""
	default:
		t.Tier = strings.Clone(tier)
	}
}
