package replay

import "slices"

// billLine is what one model added to a bill since the bill before.
type billLine struct {
	// ModelUsage is what is left of that once the messages are taken out.
	ModelUsage
	messages []*entry
}

type billLines []billLine

func newBillLines(bill, before *Bill) (lines billLines) {
	for _, u := range bill.Models {
		name := ModelName(u.Model)
		i := lines.of(name)
		if i < 0 {
			i, lines = len(lines), append(lines, billLine{ModelUsage: ModelUsage{Class: Class{Model: name}}})
		}
		lines[i].add(ModelUsage{Tokens: u.Tokens, Searches: u.Searches, USD: u.USD})
	}
	for _, u := range before.Models {
		if i := lines.of(ModelName(u.Model)); i >= 0 {
			lines[i].take(u.Tokens, u.Searches)
			lines[i].USD = max(lines[i].USD-u.USD, 0)
		}
	}
	return lines
}

func (lines billLines) of(model string) int {
	return slices.IndexFunc(lines, func(line billLine) bool { return line.Model == model })
}

// include puts a message on the first line that has room for most of it.
func (lines billLines) include(e *entry) {
	for i := range lines {
		if line := &lines[i]; 2*line.Tokens.Total() >= e.tokens().Total() {
			e.billed, line.messages = true, append(line.messages, e)
			line.take(e.tokens(), e.Searches)
			return
		}
	}
}

// take subtracts down to zero. Not every total tells the two kinds of cache write apart.
func (l *billLine) take(t Tokens, searches int64) {
	left := &l.Tokens
	writes := max(left.CacheWrite+left.CacheWriteHour-t.CacheWrite-t.CacheWriteHour, 0)
	hour := min(max(left.CacheWriteHour-t.CacheWriteHour, 0), writes)
	*left = Tokens{max(left.Input-t.Input, 0), max(left.Output-t.Output, 0), max(left.CacheRead-t.CacheRead, 0), writes - hour, hour}
	l.Searches = max(l.Searches-searches, 0)
}

// shareOut gives each message its share of the line's cost, and returns what no message accounts for.
func (l *billLine) shareOut(at int64) ModelUsage {
	rest := l.ModelUsage
	if rest.Reported = l.USD > 0; !rest.Reported {
		rest.Day = DayOf(at)
		return rest
	}
	whole := rest.Tokens.weight()
	for _, e := range l.messages {
		whole += e.tokens().weight()
	}
	if whole <= 0 {
		return rest
	}
	for _, e := range l.messages {
		e.share = l.USD * e.tokens().weight() / whole
	}
	rest.USD = l.USD * rest.Tokens.weight() / whole
	return rest
}

// weight is the usual ratio of the rates. It only decides which day and project a part of a bill goes to.
func (t Tokens) weight() float64 {
	return float64(t.Input) + 5*float64(t.Output) + 0.1*float64(t.CacheRead) + 1.25*float64(t.CacheWrite) + 2*float64(t.CacheWriteHour)
}
