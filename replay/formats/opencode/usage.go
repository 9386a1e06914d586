package opencode

import (
	"fmt"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// spend prefers a message's steps, since one of several steps carries only its last step's tokens.
func (s *session) spend(m message, steps []gjson.Result) {
	if len(steps) < 2 && m.info.Get("tokens").Exists() {
		steps = []gjson.Result{m.info}
	}
	for i, step := range steps {
		usage := &replay.Usage{Model: m.info.Get("modelID").Str, Tokens: tokensOf(step.Get("tokens")), USD: step.Get("cost").Float()}
		if usage.Tokens.Total() == 0 && usage.USD == 0 {
			continue
		}
		event := replay.Event{Kind: replay.Spent, At: m.created(), Usage: usage}
		// A fork copies messages under new ids, and keeps their times.
		if event.At != 0 {
			event.ID = fmt.Sprint(agent, event.At, i, usage.Tokens)
		}
		s.emit(event)
	}
}

// tokensOf adds reasoning to the output unless that includes it already, which
// depends on the version and the provider.
func tokensOf(counts gjson.Result) replay.Tokens {
	count := func(path string) int64 { return max(counts.Get(path).Int(), 0) }
	tokens := replay.Tokens{Input: count("input"), Output: count("output"), CacheRead: count("cache.read"), CacheWrite: count("cache.write")}
	if reasoning := count("reasoning"); reasoning > tokens.Output || count("total") >= tokens.Total()+reasoning {
		tokens.Output += reasoning
	}
	return tokens
}
