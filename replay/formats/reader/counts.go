package reader

import (
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// Counts says where an agent's record of usage keeps each count of tokens. Each is a key or a path, or empty.
type Counts struct {
	Input, Output, CacheRead, CacheWrite string
	// OfThatHour is the part of CacheWrite that was written for an hour.
	OfThatHour string
	// InputHasCache says that Input includes the tokens that were read from the cache and written to it.
	InputHasCache bool
}

// The counts as the two APIs give them.
var (
	AnthropicCounts = Counts{
		Input: "input_tokens", Output: "output_tokens", CacheRead: "cache_read_input_tokens", CacheWrite: "cache_creation_input_tokens",
		OfThatHour: "cache_creation.ephemeral_1h_input_tokens",
	}
	OpenAICounts = Counts{
		Input: "prompt_tokens", Output: "completion_tokens", CacheRead: "prompt_tokens_details.cached_tokens", InputHasCache: true,
	}
)

// Read returns the tokens of a record of usage.
func (c Counts) Read(usage gjson.Result) replay.Tokens { return c.Of(Split(usage)) }

// Of is Read for a record that has been split.
func (c Counts) Of(fields Object) replay.Tokens {
	count := func(path string) int64 {
		key, rest, deeper := strings.Cut(path, ".")
		if deeper {
			return max(fields.Get(key).Get(rest).Int(), 0)
		}
		return max(fields.Get(key).Int(), 0)
	}
	tokens := replay.Tokens{Input: count(c.Input), Output: count(c.Output), CacheRead: count(c.CacheRead), CacheWrite: count(c.CacheWrite)}
	if c.InputHasCache {
		tokens.Input = max(tokens.Input-tokens.CacheRead-tokens.CacheWrite, 0)
	}
	tokens.CacheWriteHour = count(c.OfThatHour)
	tokens.CacheWrite = max(tokens.CacheWrite-tokens.CacheWriteHour, 0)
	return tokens
}

// Beyond returns what an agent's own total has over the tokens that were counted message by message.
func Beyond(total, counted replay.Tokens) replay.Tokens {
	return replay.Tokens{
		Input: max(total.Input-counted.Input, 0), Output: max(total.Output-counted.Output, 0),
		CacheRead: max(total.CacheRead-counted.CacheRead, 0), CacheWrite: max(total.CacheWrite-counted.CacheWrite, 0),
	}
}
