package redact

import (
	"context"
	"slices"
	"strings"
	"sync"
)

const (
	// A long text is scanned in blocks, which overlap by more than any secret's length.
	blockSize    = 128 << 10
	blockOverlap = 16 << 10
)

// secret is something to hide.
type secret struct {
	rule  string
	value string
	// label, if set, is what must come before the value for it to be hidden.
	label string
	// lines are what to hide in place of a value that spans several.
	lines []string
}

// discoveries is what a scan found, in the order of the text.
type discoveries struct {
	secrets []secret
	homes   []string
}

// search is the scan of one block.
type search struct {
	discoveries
	text string
	// windows are the stretches that are worth betterleaks' time.
	windows []window
	// tokenAt and tokenEnd bound the last token that held a keyword.
	tokenAt, tokenEnd int
	// keyEnd is where the last private key ended.
	keyEnd int
}

// check looks around a keyword that it was registered for.
type check func(s *search, start, end int)

type scanner struct {
	keywords *keywords[check]
	vendors  *vendorRules
}

// loadScanner waits for its first use, so that commands which redact nothing do not pay for it.
var loadScanner = sync.OnceValues(func() (*scanner, error) {
	vendors, err := loadVendorRules()
	if err != nil {
		return nil, err
	}
	checks := slices.Concat(ownChecks(), privateKeyChecks(), homeChecks(), vendors.checks())
	return &scanner{newKeywords(checks), vendors}, nil
})

func scan(ctx context.Context, texts []string) (discoveries, error) {
	scanner, err := loadScanner()
	if err != nil {
		return discoveries{}, err
	}
	blocks := blocksOf(texts)
	found := make([]discoveries, len(blocks))
	if err := inParallel(ctx, len(blocks), func(i int) { found[i] = scanner.scanBlock(blocks[i]) }); err != nil {
		return discoveries{}, err
	}
	var all discoveries
	for _, d := range found {
		all.secrets, all.homes = append(all.secrets, d.secrets...), append(all.homes, d.homes...)
	}
	return all, nil
}

func blocksOf(texts []string) []string {
	blocks := make([]string, 0, len(texts))
	for _, text := range texts {
		for len(text) > blockSize+2*blockOverlap {
			blocks = append(blocks, text[:breakAfter(text, blockSize+blockOverlap)])
			text = text[breakAfter(text, blockSize-blockOverlap):]
		}
		blocks = append(blocks, text)
	}
	return blocks
}

// breakAfter finds a place to cut text, at from or soon after, that splits no word if it can.
func breakAfter(text string, from int) int {
	return from + max(0, strings.IndexAny(text[from:min(len(text), from+blockOverlap/2)], " \n"))
}

func (sc *scanner) scanBlock(raw string) discoveries {
	s := &search{text: plainOf(raw).text}
	sc.keywords.find(s.text, func(start, end int, look check) { look(s, start, end) })
	for _, w := range s.windows {
		s.secrets = append(s.secrets, sc.vendors.find(s.text[w.start:w.end])...)
	}
	if len(s.text) != len(raw) {
		// Decoding takes the \n of C:\Users\nina for a line break.
		s.homes = append(s.homes, windowsHomes(raw)...)
	}
	return s.discoveries
}

// newSecret hides a value everywhere, unless it is so ordinary a word that this
// would give it away and ruin the text. That is hidden only after its label.
func newSecret(rule, label, value string) secret {
	if !isOrdinary(value) {
		label = ""
	}
	return secret{rule: rule, value: value, label: label}
}
