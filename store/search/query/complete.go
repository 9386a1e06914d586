package query

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Suggestion is a way to finish the last word of a query.
type Suggestion struct {
	// Text takes the word's place. If it ends in a colon, a value is still to come.
	Text  string `json:"text"`
	About string `json:"about,omitempty"`
	// Value is the part after the colon, without quotes.
	Value string `json:"-"`
}

var aboutKey = map[Key]string{
	Project: "a repository", Agent: "a coding agent", Machine: "a computer", Model: "a model, or a word of its name",
	Branch: "a git branch", File: "a file that was edited",
	After: "active on or after a date", Before: "active before a date", On: "active in a day, week, month or year",
	Days: "active in the last so many days", Is: "starred, needs-you, unread or archived", State: "how the last turn stands",
	Called: "a tool that was called, or a kind of tool", In: "where to look for the words",
}

// LastWord is what is being typed at the end of a query.
type LastWord struct {
	// Before is the text that leads up to it.
	Before string
	// Condition has no Key until the colon is typed. Its Value is then the start of a key.
	Condition
	// inPhrase says that it is text to search for, which nothing completes.
	inPhrase bool
}

// LastWordOf finds the word that text ends in, which is empty after a space.
func LastWordOf(text string) LastWord {
	// A letter more shows which word typing would add to, and turns "project:" into a condition.
	tokens := split(strings.ToValidUTF8(text, " ") + "x")
	last := tokens[len(tokens)-1]
	word := LastWord{Before: strings.ToValidUTF8(text, " ")[:last.start], Condition: last.condition}
	if word.Key == "" {
		word.Value, word.Negated = last.term.Text, last.term.Negated
		before, _ := utf8.DecodeLastRuneInString(word.Before)
		word.inPhrase = last.term.Quoted || isQuote(before)
	}
	word.Value = strings.TrimSuffix(word.Value, "x")
	return word
}

// Suggest lists the keys or values that the word may become. Names are those that sessions have for its key.
func (w LastWord) Suggest(names []string, now time.Time) (suggestions []Suggestion) {
	typed := strings.ToLower(w.Value)
	if w.Key == "" {
		for _, key := range Keys {
			if !w.inPhrase && strings.HasPrefix(string(key), typed) {
				suggestions = append(suggestions, Suggestion{Text: sign(w.Negated) + string(key) + ":", About: aboutKey[key]})
			}
		}
		return suggestions
	}
	var inside []Suggestion
	for _, value := range slices.Concat(w.Key.Choices(), dateChoices(w.Key, now), names) {
		c := Condition{w.Key, value, w.Negated}
		switch at := strings.Index(strings.ToLower(value), typed); {
		case at == 0:
			suggestions = append(suggestions, Suggestion{c.String(), c.aboutDate(now), value})
		case at > 0 && names != nil:
			inside = append(inside, Suggestion{Text: c.String(), Value: value})
		}
	}
	return append(suggestions, inside...)
}

func dateChoices(key Key, now time.Time) []string {
	switch {
	case key == Days:
		return []string{"7", "30", "90", "365"}
	case !key.IsDate():
		return nil
	}
	dates := []string{"today", "yesterday", "3d", "2w", "this-week", "last-week", "this-month", "last-month", now.Format("2006-01")}
	for back := 2; back < 9; back++ {
		dates = append(dates, strings.ToLower(now.AddDate(0, 0, -back).Weekday().String()))
	}
	return append(dates, "this-year", "last-year")
}

func (c Condition) aboutDate(now time.Time) string {
	if !c.Key.IsDate() {
		return ""
	}
	period, _ := c.period(now) // every choice is a date
	return period.Describe(now)
}
