package prices

import (
	"regexp"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/replay/price"
)

// listing is one model as one provider sells it.
type listing struct {
	// names starts with the model's own.
	names []string
	rows  []price.Row
}

// catalogue holds a source's listings by provider.
type catalogue map[string][]listing

// A model takes the price of the first provider that lists it. Its maker comes before any gateway.
var (
	makers = []string{
		"anthropic", "openai", "google", "x-ai", "xai", "deepseek", "moonshotai", "zai", "minimax", "mistral", "meta", "xiaomi", "cursor",
	}
	gateways = []string{"vercel-ai-gateway", "opencode", "openrouter", "amazon-bedrock"}
)

var (
	plainName       = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*[a-z0-9]$`)
	latestOfVersion = regexp.MustCompile(`(\d.*)-latest$`)
	// notForChats matches what no agent calls.
	notForChats = regexp.MustCompile(`-batch$|-(audio|image|realtime|transcribe|tts)\b`)
)

// combine makes one table. genai-prices knows tiers and past prices, and pi-ai is the first to have new models.
func combine(genAI, pi catalogue) price.Table {
	models := map[string][]price.Row{}
	add := func(source catalogue, providers []string) {
		for _, provider := range providers {
			addListings(models, source[provider])
		}
	}
	add(genAI, makers)
	add(pi, makers)
	add(pi, gateways)
	add(genAI, gateways)
	addFastTiers(models)
	table := price.Table{}.With(price.Table{Models: models})
	for model, rows := range table.Models {
		if undated := replay.ModelName(model); undated != model && slices.Equal(rows, table.Models[undated]) {
			delete(table.Models, model)
		}
	}
	return table
}

// addListings adds the models that are still missing. A date makes a row of its
// own only for a listing that is named after it, and so has its own price.
func addListings(models map[string][]price.Row, listings []listing) {
	known := func(name string) bool { return models[price.Key(replay.ModelName(name))] != nil }
	listings = slices.DeleteFunc(slices.Clone(listings), func(l listing) bool { return !usable(l.rows) || known(l.names[0]) })
	add := func(name string, rows []price.Row) {
		if key := price.Key(name); plainName.MatchString(key) && !notForChats.MatchString(key) && models[key] == nil {
			models[key] = rows
		}
	}
	for _, l := range listings {
		add(replay.DatedModelName(l.names[0]), l.rows)
	}
	for _, l := range listings {
		for _, name := range l.names {
			add(latestOfVersion.ReplaceAllString(replay.ModelName(name), "$1"), l.rows)
		}
	}
}

// usable leaves out what is not paid for by the token, and routers, whose price is a placeholder.
func usable(rows []price.Row) bool {
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(row price.Row) bool { return row.Input <= 0 || row.Output <= 0 })
}

// addFastTiers takes a missing fast tier from gateways, which sell it as a model of its own.
func addFastTiers(models map[string][]price.Row) {
	for name, rows := range models {
		fast := models[name+"-fast"]
		hasTiers := strings.HasPrefix(name, "claude") || strings.HasPrefix(name, "gpt")
		if !hasTiers || slices.ContainsFunc(rows, func(row price.Row) bool { return row.Tier == price.Fast }) {
			continue
		}
		for _, row := range fast {
			row.Tier, row.Search = price.Fast, rows[0].Search
			rows = append(slices.Clip(rows), row)
		}
		models[name] = rows
	}
}

// stepFor moves a source's threshold, such as 199,999, to the nearest that totals are kept by.
func stepFor(tokens int64) int64 {
	distance := func(step int64) int64 { return max(step-tokens, tokens-step) }
	return slices.MinFunc(replay.ContextSteps, func(a, b int64) int { return int(distance(a) - distance(b)) })
}

// addRow adds a row, in place of any that has the same conditions.
func addRow(rows []price.Row, row price.Row) []price.Row {
	same := func(r price.Row) bool { return r.Tier == row.Tier && r.Above == row.Above && r.From == row.From }
	return append(slices.DeleteFunc(rows, same), row)
}
