package claudecode

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// Usages reads what the API message id cost. It yields the reply itself, and
// then each request made inside the reply that the reply's counts leave out.
func Usages(id, model string, counts gjson.Result, yield func(id string, usage replay.Usage)) {
	reply, iterations := usageOf(counts)
	reply.Model = model
	var inner []replay.Usage
	requests, longest := 0, int64(0)
	for _, iteration := range iterations {
		usage, _ := usageOf(iteration)
		usage.Model = cmp.Or(iteration.Get("model").Str, model)
		switch kind := iteration.Get("type").Str; {
		case kind == "advisor_message", kind == "compaction":
			inner = append(inner, usage)
		case replay.ModelName(usage.Model) == replay.ModelName(model):
			requests, longest = requests+1, max(longest, usage.Tokens.Total()-usage.Tokens.Output)
		case usage.Tokens.Output > 0:
			// A model that declined part-way, before another took over. Declining at once is free.
			inner = append(inner, usage)
		}
	}
	if requests > 1 {
		reply.Summed, reply.Context = true, longest
	}
	yield(id, reply)
	for i, usage := range inner {
		if id == "" {
			yield("", usage)
		} else {
			yield(id+"/"+strconv.Itoa(i), usage)
		}
	}
}

// Tokens reads the token counts of an API message.
func Tokens(counts gjson.Result) replay.Tokens {
	usage, _ := usageOf(counts)
	return usage.Tokens
}

func usageOf(counts gjson.Result) (usage replay.Usage, iterations []gjson.Result) {
	tokens := &usage.Tokens
	for key, value := range reader.Members(counts.Raw) {
		switch key {
		case "input_tokens":
			tokens.Input = value.Parse().Int()
		case "output_tokens":
			tokens.Output = value.Parse().Int()
		case "cache_read_input_tokens":
			tokens.CacheRead = value.Parse().Int()
		case "cache_creation_input_tokens":
			tokens.CacheWrite = value.Parse().Int()
		case "cache_creation":
			tokens.CacheWriteHour = value.Parse().Get("ephemeral_1h_input_tokens").Int()
		case "server_tool_use":
			usage.Searches = value.Parse().Get("web_search_requests").Int()
		case "speed":
			if value.Text() == "fast" {
				usage.Tier = "fast"
			}
		case "service_tier":
			// Its "priority" is capacity bought ahead, which has no list price.
			if value.Text() == "batch" {
				usage.Tier = "batch"
			}
		case "iterations":
			// A lone iteration repeats the reply's counts.
			if strings.Count(string(value), `"type"`) > 1 {
				iterations = value.Parse().Array()
			}
		}
	}
	tokens.CacheWrite = max(tokens.CacheWrite-tokens.CacheWriteHour, 0)
	return usage, iterations
}

// ModelUsage reads the running totals, by model, of a cost-state record or a stream's result.
func ModelUsage(record gjson.Result) (models []replay.Usage) {
	for name, counts := range record.Get("modelUsage").ForEach {
		hour := counts.Get("cacheCreationEphemeral1hInputTokens").Int()
		models = append(models, replay.Usage{
			Model: PlainModel(name.Str), USD: counts.Get("costUSD").Num, Searches: counts.Get("webSearchRequests").Int(), Summed: true,
			Tokens: replay.Tokens{
				Input: counts.Get("inputTokens").Int(), Output: counts.Get("outputTokens").Int(), CacheRead: counts.Get("cacheReadInputTokens").Int(),
				CacheWrite: max(counts.Get("cacheCreationInputTokens").Int()-hour, 0), CacheWriteHour: hour,
			},
		})
	}
	return models
}

// PlainModel drops the context size, as in claude-x[1m], which messages leave out.
func PlainModel(name string) string {
	model, _, _ := strings.Cut(name, "[")
	return strings.Clone(model)
}

// payer is the session whose total includes the thread's messages.
func (t *thread) payer() string { return cmp.Or(t.Head.Parent, t.Head.ID) }

// bill reads the total that Claude Code writes as it exits.
func (s *step) bill() {
	bill := &replay.Bill{Payer: s.thread.payer(), Since: s.Get("startTime").Int(), Models: ModelUsage(s.Result)}
	// The record has no time, and a subagent may have worked on after the file's last one.
	bill.Until = max(s.thread.Head.UpdatedAt, bill.Since+s.Get("totalDuration").Int())
	if s.Get("hasUnknownModelCost").Bool() {
		// It has guessed a price, and does not say for which model.
		for i := range bill.Models {
			bill.Models[i].USD = 0
		}
	}
	if len(bill.Models) > 0 {
		s.emit(replay.Event{Kind: replay.Spent, Bill: bill})
	}
}
