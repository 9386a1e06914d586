package atif

import (
	"cmp"
	"strconv"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// usageOf reads metrics, whose prompt tokens include the cached ones.
func usageOf(metrics gjson.Result, prefix string) replay.Usage {
	fields := metrics.Map()
	count := func(name string) int64 { return max(fields[prefix+name].Int(), 0) }
	cached := count("cached_tokens")
	uncached := max(count("prompt_tokens")-cached, 0)
	written := min(max(fields["extra"].Get(prefix+"cache_creation_input_tokens").Int(), 0), uncached)
	return replay.Usage{
		Tokens: replay.Tokens{Input: uncached - written, CacheRead: cached, CacheWrite: written, Output: count("completion_tokens")},
		USD:    max(fields[prefix+"cost_usd"].Num, 0),
	}
}

func (s *session) spendStep(st step) {
	usage := usageOf(st.metrics, "")
	usage.Model = cmp.Or(st.model, s.model)
	s.spent.Model, s.spent.USD = cmp.Or(usage.Model, s.spent.Model), s.spent.USD+usage.USD
	s.spent.Tokens.Add(usage.Tokens)
	s.spend(usage, st.raw)
}

// spendRest takes from the totals what no step gave. A continuation's totals include the files before it.
func (s *session) spendRest(totals gjson.Result) {
	if s.continues {
		return
	}
	usage := usageOf(totals, "total_")
	usage.Model, usage.Summed = cmp.Or(s.spent.Model, s.model), true
	if s.spent.Tokens.Total() > 0 {
		usage.Tokens = replay.Tokens{}
	}
	if s.spent.USD > 0 {
		usage.USD = 0
	}
	s.spend(usage, totals.Raw)
}

// spend names a request by its record, so that a copy of the file counts once.
func (s *session) spend(usage replay.Usage, record string) {
	s.Spend(s.Head.ID+"/"+strconv.FormatUint(replay.KeyOf(record), 36), usage)
}
