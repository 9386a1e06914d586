package opencode

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// spend prefers a message's steps, since one of several steps carries only its last step's tokens.
func (s *session) spend(m message, steps []gjson.Result) {
	if len(steps) < 2 && m.info.Get("tokens").Exists() {
		steps = []gjson.Result{m.info}
	}
	// Only version 2 has this time, and it never counts reasoning as output.
	apart := m.info.Get("time.streamed").Exists()
	for i, step := range steps {
		usage := &replay.Usage{
			Model: cmp.Or(m.model(), s.named.Model), Tokens: tokensOf(step.Get("tokens"), apart), USD: step.Get("cost").Float(),
		}
		if usage.Tokens.Total() == 0 && usage.USD == 0 {
			continue
		}
		s.spent.Tokens.Add(usage.Tokens)
		s.spent.USD += usage.USD
		event := replay.Event{Kind: replay.Spent, At: m.created(), Usage: usage}
		// A fork copies messages under new ids, and keeps their times.
		if event.At != 0 {
			event.ID = fmt.Sprint(agent, event.At, i, usage.Tokens)
		}
		s.Emit(event)
	}
}

// spendRest counts what the session's totals have beyond its messages: its title, and turns that were undone.
func (s *session) spendRest(totals reader.KeptRow) {
	count := func(name string) int64 { return totals.Get("tokens_" + name).Int() }
	seen := s.spent.Tokens
	rest := replay.Tokens{
		Input: count("input") - seen.Input, Output: count("output") + count("reasoning") - seen.Output,
		CacheRead: count("cache_read") - seen.CacheRead, CacheWrite: count("cache_write") - seen.CacheWrite,
	}
	// A fork has messages that it did not pay for. Without input there was no request.
	if rest.Input+rest.CacheRead+rest.CacheWrite <= 0 || min(rest.Input, rest.Output, rest.CacheRead, rest.CacheWrite) < 0 {
		return
	}
	usage := &replay.Usage{Model: s.named.Model, Tokens: rest, USD: max(totals.Get("cost").Float()-s.spent.USD, 0), Summed: true}
	s.Emit(replay.Event{Kind: replay.Spent, ID: agent + ":" + s.Head.ID, At: reader.Time(totals.Get("time_created")), Usage: usage})
}

// tokensOf adds reasoning to the output unless that includes it already, which
// depends on the version and the provider.
func tokensOf(counts gjson.Result, apart bool) replay.Tokens {
	tokens := reader.Counts{Input: "input", Output: "output", CacheRead: "cache.read", CacheWrite: "cache.write"}.Read(counts)
	reasoning := max(counts.Get("reasoning").Int(), 0)
	if apart || reasoning > tokens.Output || counts.Get("total").Int() >= tokens.Total()+reasoning {
		tokens.Output += reasoning
	}
	return tokens
}
