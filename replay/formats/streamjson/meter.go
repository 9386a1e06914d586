package streamjson

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/claudecode"
)

// meter squares two accounts of the tokens. Messages give theirs early, with
// the output still to come. A result gives the process's running totals and
// cost, which also cover requests that the stream does not show.
type meter struct {
	// Messages holds those since the last result, and Charged the newest before it.
	Messages []message
	Charged  recent
	// Totals is the last result's, by model. USD is its total cost.
	Totals map[string]replay.Usage
	USD    float64
}

// message is an API message's usage, as it was counted.
type message struct {
	ID string
	At int64
	replay.Usage
}

// spend counts a message to the main session, whose reported cost includes its subagents'.
func (s *step) spend(id string, usage replay.Usage) {
	m := &s.stream.Meter
	usage.Model, usage.Payer = strings.Clone(usage.Model), s.stream.Main.Head.ID
	report := message{strings.Clone(id), s.at, usage}
	switch i := slices.IndexFunc(m.Messages, func(earlier message) bool { return id != "" && earlier.ID == id }); {
	case slices.Contains(m.Charged, replay.KeyOf(id)):
		// Counting it again would take its cost away.
		return
	case i < 0:
		m.Messages = append(m.Messages, report)
	case m.Messages[i].Tokens.Total() < usage.Tokens.Total():
		m.Messages[i] = report
	default:
		return
	}
	s.emitUsage(report)
}

func (s *step) emitUsage(m message) {
	s.out.Emit(&s.stream.Main.Head, replay.Event{Kind: replay.Spent, ID: m.ID, At: cmp.Or(m.At, s.at), Usage: &m.Usage})
}

// charge moves a model's cost onto its messages, in proportion to their tokens.
// The run's session file has the same ids, so each message is then paid for once.
func (s *step) charge(owed *replay.Usage) {
	m := &s.stream.Meter
	var payers []message
	var tokens int64
	for _, counted := range m.Messages {
		if counted.ID != "" && counted.Model == owed.Model && counted.Tokens.Total() > 0 && owed.USD > 0 {
			payers, tokens = append(payers, counted), tokens+counted.Tokens.Total()
		}
	}
	for _, payer := range payers {
		payer.USD = owed.USD * (float64(payer.Tokens.Total()) / float64(tokens))
		owed.USD, tokens = owed.USD-payer.USD, tokens-payer.Tokens.Total()
		m.Charged.add(replay.KeyOf(payer.ID))
		s.emitUsage(payer)
	}
}

// reconcile counts the turn's cost, and the tokens that its messages left out.
func (s *step) reconcile() {
	m := &s.stream.Meter
	counted := map[string]*replay.Tokens{}
	for _, message := range m.Messages {
		if counted[message.Model] == nil {
			counted[message.Model] = &replay.Tokens{}
		}
		counted[message.Model].Add(message.Tokens)
	}
	models, owed := slices.Sorted(maps.Keys(counted)), s.turnUsage()
	for i := range owed {
		if owed[i].Model == "" && len(models) > 0 {
			owed[i].Model = models[0]
		}
		if same := counted[owed[i].Model]; same != nil {
			cancel(&owed[i].Tokens, same)
		}
	}
	for i := range owed {
		// A gateway may give one model two names.
		for _, model := range models {
			cancel(&owed[i].Tokens, counted[model])
		}
		owed[i].Summed, owed[i].Settles, owed[i].Payer = true, owed[i].USD > 0, s.stream.Main.Head.ID
		s.charge(&owed[i])
		if owed[i].Tokens.Total() == 0 && owed[i].USD == 0 {
			continue
		}
		event := replay.Event{Kind: replay.Spent, Usage: &owed[i]}
		if s.uuid != "" {
			event.ID = s.Head.ID + s.uuid + owed[i].Model
		}
		s.emit(event)
	}
	m.Messages = nil
}

// turnUsage is what the running totals grew by. They start again with each process.
func (s *step) turnUsage() []replay.Usage {
	m := &s.stream.Meter
	own, usd, totals := claudecode.Tokens(s.Get("usage")), s.Get("total_cost_usd").Num, s.runningTotals()
	if usd == 0 && len(totals) == 0 {
		return []replay.Usage{{Tokens: own}}
	}
	// Results that were held back all give the same totals.
	sameProcess := s.Get("result_index").Int() > 0
	if s.audited || usd < m.USD || !sameProcess && len(totals) > 0 && sum(totals)-sum(m.Totals) < own.Total() {
		m.Totals, m.USD = nil, 0
	}
	var grown []replay.Usage
	unassigned := usd - m.USD
	for _, model := range slices.Sorted(maps.Keys(totals)) {
		usage, before := totals[model], m.Totals[model]
		cancel(&usage.Tokens, &before.Tokens)
		usage.Model, usage.USD = model, max(usage.USD-before.USD, 0)
		grown, unassigned = append(grown, usage), unassigned-usage.USD
	}
	if len(grown) == 0 {
		grown = []replay.Usage{{Tokens: own}}
	}
	if usd > 0 {
		grown[0].USD = max(grown[0].USD+unassigned, 0)
	}
	m.Totals, m.USD = totals, usd
	return grown
}

func (s *step) runningTotals() map[string]replay.Usage {
	totals := map[string]replay.Usage{}
	for _, usage := range claudecode.ModelUsage(s.Result) {
		total := totals[usage.Model]
		total.USD += usage.USD
		total.Tokens.Add(usage.Tokens)
		totals[usage.Model] = total
	}
	return totals
}

func sum(totals map[string]replay.Usage) (tokens int64) {
	for _, usage := range totals {
		tokens += usage.Tokens.Total()
	}
	return tokens
}

// cancel takes what two counts share out of both. Totals do not tell the two kinds of cache write apart.
func cancel(a, b *replay.Tokens) {
	for _, pair := range [][2]*int64{
		{&a.Input, &b.Input}, {&a.Output, &b.Output}, {&a.CacheRead, &b.CacheRead},
		{&a.CacheWriteHour, &b.CacheWriteHour}, {&a.CacheWrite, &b.CacheWrite},
		{&a.CacheWrite, &b.CacheWriteHour}, {&a.CacheWriteHour, &b.CacheWrite},
	} {
		shared := min(*pair[0], *pair[1])
		*pair[0] -= shared
		*pair[1] -= shared
	}
}
