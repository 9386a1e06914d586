package store

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"turnfold/store/words"
)

const (
	snippetBefore = 50
	snippetLength = 200
	// A session's other chunks are read for more hits only while this few have been.
	extraChunks = 1
)

// Snippet is a line of text in pieces. The odd ones are what was searched for.
type Snippet []string

// verify reads a candidate's likeliest chunks until it has seen every term.
func (v *View) verify(c *candidate, terms []words.Term, q Query) (Match, bool, error) {
	session, err := v.session(`WHERE key = ?`, c.key)
	if err != nil || session.AllTurns == 0 {
		return Match{}, false, err
	}
	match := Match{Session: session, Title: cut(session.Title, terms, false)}
	everyTerm := termSet(1)<<len(terms) - 1
	var folded []byte
	held := func(text string) (set termSet) {
		folded = words.Fold(folded[:0], text)
		for i, term := range terms {
			if len(term.Find(folded, 1)) > 0 {
				set |= 1 << i
			}
		}
		return set
	}
	seen, texts := held(session.Title), map[int]string{}
	for read, id := range c.likeliest() {
		enough := len(match.Hits) >= q.Hits || len(match.Hits) > 0 && q.Within == nil && read >= extraChunks
		if enough && c.chunks[id]&^seen == 0 {
			continue
		}
		stored, err := collect(v.transaction, selectChunks+`WHERE id = ?`, args(id), scanChunk)
		if err != nil {
			return match, false, err
		}
		passages, err := stored[0].passages()
		if err != nil {
			return match, false, err
		}
		for _, p := range passages {
			if set := held(p.text); set != 0 {
				seen, texts[p.seq] = seen|set, p.text
				match.Hits = append(match.Hits, Hit{Seq: p.seq, Kind: p.kind, terms: bits.OnesCount32(uint32(set)), class: p.class})
			}
		}
	}
	if seen != everyTerm {
		return match, false, nil
	}
	slices.SortFunc(match.Hits, func(a, b Hit) int { return cmp.Or(b.terms-a.terms, a.class-b.class, a.Seq-b.Seq) })
	match.Hits = match.Hits[:min(len(match.Hits), q.Hits)]
	for i, hit := range match.Hits {
		match.Hits[i].Snippet = cut(texts[hit.Seq], terms, true)
	}
	return match, true, nil
}

func (c *candidate) likeliest() []int64 {
	count := func(set termSet) int { return bits.OnesCount32(uint32(set)) }
	return slices.SortedFunc(maps.Keys(c.chunks), func(a, b int64) int {
		return cmp.Or(count(c.chunks[b])-count(c.chunks[a]), count(c.prose[b])-count(c.prose[a]), cmp.Compare(a, b))
	})
}

// cut marks the terms in text, and may shorten it to the stretch around the first.
func cut(text string, terms []words.Term, shorten bool) Snippet {
	marks := words.Marks(text, terms, 8)
	start, end := 0, len(text)
	if shorten && len(marks) > 0 {
		start = runeStart(text, marks[0].Start-snippetBefore)
		if space := strings.IndexFunc(text[start:marks[0].Start], unicode.IsSpace); start > 0 && space >= 0 {
			start += space
		}
		end = runeStart(text, max(start+snippetLength, marks[0].End))
	}
	var snippet Snippet
	at := start
	for _, mark := range marks {
		if mark.End <= end {
			snippet, at = append(snippet, words.Plain(text[at:mark.Start]), words.Plain(text[mark.Start:mark.End])), mark.End
		}
	}
	snippet = append(snippet, words.Plain(text[at:end]))
	if snippet[0] = strings.TrimLeft(snippet[0], " "); start > 0 {
		snippet[0] = "…" + snippet[0]
	}
	if end < len(text) {
		snippet[len(snippet)-1] += "…"
	}
	return snippet
}

func runeStart(text string, at int) int {
	at = min(max(at, 0), len(text))
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
