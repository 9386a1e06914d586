package work

import "strings"

// Nearly every tool ends on a line of counts: "2 failed, 66 passed in 3s", "Tests run: 5, Failures: 0", "Found 3 errors".
// One grammar reads them all. A line must be made of their few words, so that a log line that happens to count is none.

// role is what a word of a tally stands for.
type role uint8

const (
	foreign role = iota
	filler
	// A noun is counted, and may be followed by what became of it: "3 tests failed".
	noun
	testNoun
	passes
	failures
	problems
	remaining
	roles
)

const (
	maxTally = 240
	maxWord  = 16
)

var vocabulary = func() map[string]role {
	words := map[string]role{}
	for r, list := range map[role]string{
		filler: "in of out with and s ms m sec secs seconds result results ok summary found executed ran finished completed done " +
			"time elapsed duration info success detected inspected checked source filtered all svelte check build steps",
		noun: "total skipped skip skips ignored pending todo deselected xfailed xpassed warning warnings measured flaky excluded invalid " +
			"file files suite suites snapshots assertions assertion expectations unexpected cancelled canceled informations notes " +
			"problem problems fixed rerun subtests incomplete risky deprecations hints slow",
		testNoun:  "test tests doctest doctests example examples spec specs run runs scenario scenarios properties property cases",
		passes:    "passed passing pass passes succeeded successes successful",
		failures:  "failed failing fail fails failure failures",
		problems:  "error errors errored issue issues offense offenses diagnostic diagnostics violation violations",
		remaining: "remaining",
	} {
		for word := range strings.FieldsSeq(list) {
			words[word] = r
		}
	}
	return words
}()

type token struct {
	role     role
	isNumber bool
	number   int32
	// joined says that only spaces precede it, and labels that a colon or an equals sign follows.
	joined, labels bool
}

// scan splits a line up to its first foreign word, and says whether there was none.
func scan(line string, tokens []token) (_ []token, whole bool) {
	joined := false
	for i := 0; i < len(line); {
		start, next := i, token{joined: joined}
		switch c := line[i]; {
		case isDigit(c):
			for i < len(line) && (isDigit(line[i]) || (line[i] == '.' || line[i] == ':') && i+1 < len(line) && isDigit(line[i+1])) {
				i++
			}
			next.isNumber = true
			next.number = wholeNumber(line[start:i])
		case isLetter(c):
			var lower [maxWord]byte
			for ; i < len(line) && isLetter(line[i]) && i-start < maxWord; i++ {
				lower[i-start] = line[i] | 0x20
			}
			if next.role = vocabulary[string(lower[:i-start])]; next.role == foreign {
				return tokens, false
			}
			next.labels = i+1 < len(line) && (line[i] == ':' || line[i] == '=')
		default:
			joined = joined && (c == ' ' || c == '%')
			i++
			continue
		}
		tokens, joined = append(tokens, next), true
	}
	return tokens, true
}

// wholeNumber is 0 for a duration or a version.
func wholeNumber(digits string) (number int32) {
	for i := range min(len(digits), 9) {
		if !isDigit(digits[i]) {
			return 0
		}
		number = 10*number + int32(digits[i]-'0')
	}
	return number
}

// counted finds what the number at i counts: the words after it, or else the word before.
func counted(tokens []token, i int) role {
	found := foreign
	for _, next := range tokens[i+1:] {
		if !next.joined || next.labels || next.role < noun {
			break
		}
		if found = next.role; found > testNoun {
			break
		}
	}
	isUnit := i+1 < len(tokens) && tokens[i+1].joined && tokens[i+1].role == filler
	if found == foreign && i > 0 && !isUnit {
		return tokens[i-1].role
	}
	return found
}

func readTally(line string) (Kind, verdict) {
	if len(line) > maxTally {
		return "", verdict{}
	}
	var room [24]token
	tokens, whole := scan(line, room[:0])
	var count [roles]int
	var has [roles]bool
	figures := 0
	for i, t := range tokens {
		if t.role == testNoun {
			has[testNoun] = true
		} else if t.isNumber {
			if r := counted(tokens, i); r >= noun {
				count[r], has[r], figures = count[r]+int(t.number), true, figures+1
			}
		}
	}
	if figures == 0 || !whole && figures < 2 {
		return "", verdict{}
	}
	if has[remaining] {
		count[problems] = count[remaining]
	}
	size := count[passes] + count[failures] + count[testNoun] + count[problems]
	said := verdict{result: Passed, tally: strings.Trim(line, "=-#ℹ✖ "), size: size}
	if count[failures]+count[problems] > 0 {
		said.result = Failed
	}
	switch {
	case has[passes] || has[failures]:
		if said.size == 0 {
			return "", verdict{}
		}
		return Test, said
	case has[problems] && has[testNoun]:
		return Test, said
	case has[problems]:
		return Lint, said
	}
	return "", verdict{}
}
