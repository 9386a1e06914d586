package work

import (
	"iter"
	"maps"
	"strings"
)

// Most commands only read or search, and parsing them all would slow indexing down.

// prospect is what a script could yield.
type prospect uint8

const (
	nothing prospect = iota
	// hashes says that it could only print the hash of an earlier commit.
	hashes
	anything
)

var (
	openings   = setOf("if then else elif do while until ! {")
	separators = [256]bool{';': true, '&': true, '|': true, '(': true, '\n': true}
)

// abridge cuts each here-document to its first line, which may be a commit's subject. One that a shell runs stays whole.
func abridge(source string) string {
	var kept strings.Builder
	for {
		before, after, found := strings.Cut(source, "<<")
		opening, body, _ := strings.Cut(after, "\n")
		delimiter, _, _ := strings.Cut(strings.TrimLeft(opening, ` '"`), " ")
		closing := "\n" + strings.TrimRight(delimiter, `'"`)
		end := strings.Index(body, closing+"\n")
		if end < 0 && strings.HasSuffix(body, closing) {
			end = len(body) - len(closing)
		}
		if !found || end < 0 || closing == "\n" || strings.Contains(before[strings.LastIndexByte(before, '\n')+1:], "sh ") {
			if kept.Len() == 0 {
				return source
			}
			return kept.String() + source
		}
		kept.WriteString(source[:len(source)-len(body)])
		kept.WriteString(firstLine(body[:end]))
		source = body[end:]
	}
}

// prospectOf looks at the first word of whatever could be a command, and errs towards more.
func prospectOf(source string) (best prospect) {
	start := 0
	for end := 0; end <= len(source) && best < anything; end++ {
		if end < len(source) && !separators[source[end]] {
			continue
		}
		if end > start+2 {
			best = max(best, prospectOfCommand(source[start:end]))
		}
		start = end + 1
	}
	return best
}

func prospectOfCommand(text string) prospect {
	word, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	for strings.IndexByte(word, '=') > 0 || openings[word] {
		if strings.Count(word, `"`) == 1 || strings.Count(word, "'") == 1 {
			// A value goes on past the space.
			return anything
		}
		word, rest, _ = strings.Cut(strings.TrimSpace(rest), " ")
	}
	cues, known := cuesOf(strings.Trim(word, `"')`))
	switch {
	case known && (cues == nil || containsAny(rest, cues...)):
		return anything
	case word == "git":
		return hashes
	}
	return nothing
}

// programs lists those that matter. One with cues matters only if its arguments hold one of them.
var programs = func() map[string][]string {
	cues := map[string][]string{"git": {"commit", "merge", "cherry-pick", "revert", "rebase", "pull"}}
	for name := range forges {
		cues[name] = []string{"create", "pull-request"}
	}
	for name := range interpreters {
		cues[name] = []string{"-m ", "test", "spec", "lint", "build", "tsc"}
	}
	for _, names := range []iter.Seq[string]{maps.Keys(tools), maps.Keys(wrappers), maps.Keys(shells)} {
		for name := range names {
			cues[name] = nil
		}
	}
	return cues
}()

// cuesOf says whether a command's first word is a program that matters, or a script named like a check.
func cuesOf(word string) (cues []string, known bool) {
	if cues, known = programs[word]; known || isPlain(word) {
		return cues, known
	}
	program := programOf(word)
	cues, known = programs[program]
	return cues, known || kindOfTask(program) != ""
}

// isPlain says that programOf has nothing to take off.
func isPlain(word string) bool {
	for i := range len(word) {
		if !isLetter(word[i]) {
			return false
		}
	}
	return true
}
