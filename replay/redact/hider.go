package redact

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
)

// homeFinding is the position of the one Finding for all home folders.
const homeFinding = 0

// hider finds every spelling of everything that is to be hidden, in one pass.
type hider struct {
	findings []Finding
	// multiline marks the findings whose lines count as one place.
	multiline map[int]bool
	targets   []keyword[*target]
	known     map[spelling]bool
	index     *keywords[*target]
}

type spelling struct {
	text string
	home bool
}

func newHider(found discoveries, o Options) *hider {
	h := &hider{findings: []Finding{{Rule: homeRule, Hint: "shown as ~"}}, multiline: map[int]bool{}, known: map[spelling]bool{}}
	for _, s := range found.secrets {
		h.addSecret(s)
	}
	for _, word := range o.Hide {
		if word = strings.TrimSpace(word); word != "" {
			finding := h.newFinding(wordRule, word)
			// A title has its words on one line.
			for _, text := range slices.Compact([]string{word, strings.Join(strings.Fields(word), " ")}) {
				h.watch(target{text: text, finding: finding, anyCase: true, partial: true})
			}
		}
	}
	homes := append([]string{o.Home}, found.homes...)
	slices.Sort(homes)
	for _, home := range slices.Compact(homes) {
		for _, t := range homeTargets(home) {
			h.add(t)
		}
	}
	h.index = newKeywords(h.targets)
	return h
}

func (h *hider) addSecret(s secret) {
	if h.known[spelling{text: s.label + s.value}] {
		return
	}
	finding := h.newFinding(s.rule, s.value)
	spellings := append([]string{s.value}, s.lines...)
	h.multiline[finding] = len(s.lines) > 0
	if decoded, err := url.PathUnescape(s.value); err == nil && !isOrdinary(decoded) && len(s.lines) == 0 {
		spellings = append(spellings, decoded, url.QueryEscape(s.value))
	}
	for _, text := range spellings {
		t := target{text: s.label + text, label: len(s.label), finding: finding, partial: s.label == ""}
		// A short one could be part of a word or a hash by chance.
		if len(text) < beforeEnd || s.label != "" {
			t.fits = standsAlone
		}
		h.add(t)
	}
}

func (h *hider) newFinding(rule, value string) int {
	length := utf8.RuneCountInString(value)
	hint := english.Plural(length, "character", "")
	if shown := min(4, length/5); shown > 0 {
		hint = string([]rune(value)[:shown]) + "… (" + hint + ")"
	}
	h.findings = append(h.findings, Finding{Rule: rule, Hint: hint})
	return len(h.findings) - 1
}

func (h *hider) add(t target) {
	if key := (spelling{t.text, t.finding == homeFinding}); !h.known[key] {
		h.known[key] = true
		h.watch(t)
	}
}

func (h *hider) watch(t target) {
	for _, key := range t.keys() {
		h.targets = append(h.targets, keyword[*target]{key, &t})
	}
}

// spansIn lists what to hide in raw, in order and without overlaps. It looks
// both at the text as it is and as it would print.
func (h *hider) spansIn(raw string) []span {
	spans := h.matches(raw)
	if p := plainOf(raw); len(p.escapes) > 0 {
		for _, s := range h.matches(p.text) {
			s.start, s.end = p.rawRange(s.start, s.end)
			spans = append(spans, s)
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end, a.finding-b.finding) })
	merged := spans[:0]
	for _, s := range spans {
		n := len(merged)
		if n == 0 || s.start >= merged[n-1].end {
			merged = append(merged, s)
		} else if last := &merged[n-1]; s.end > last.end {
			last.end, last.finding = s.end, cmp.Or(last.finding, s.finding)
		}
	}
	return merged
}

func (h *hider) matches(text string) (spans []span) {
	h.index.find(text, func(start, _ int, t *target) { spans = t.match(spans, text, start) })
	return spans
}
