package work

import "strings"

// Tools sum up at the end, and compilers complain at the start.
const (
	reportHead = 1 << 10
	reportTail = 4 << 10
)

// verdict is what output says of one kind of check.
type verdict struct {
	result Result
	// weak says that it rests on a lone line, such as one error or one package, and on no summary.
	weak bool
	// tally is the summary that counts the most, and size its count.
	tally string
	size  int
}

// add lets a failure outweigh any number of passes.
func (v *verdict) add(other verdict) {
	switch {
	case other.result == v.result:
		v.weak = v.weak && other.weak
		if other.size >= v.size && other.tally != "" {
			v.tally, v.size = other.tally, other.size
		}
	case v.result == "", other.result == Failed:
		*v = other
	}
}

// report is what a script's output says.
type report struct {
	tests, lint, build verdict
	// lastOfTests is what the last line about tests said.
	lastOfTests Result
	// silent says that there was no output, empty that no tests were found, and missing that a program or a folder was not.
	silent, empty, missing bool
}

func readReport(output string) *report {
	r := &report{silent: true}
	if len(output) > reportHead+reportTail {
		r.read(output[:strings.LastIndexByte(output[:reportHead], '\n')+1])
		output, r.silent = tail(output, reportTail), false
	}
	r.read(output)
	return r
}

func (r *report) read(output string) {
	ranUnittest := false
	for line := range lines(output) {
		r.silent = r.silent && line[0] == '(' && strings.HasSuffix(line, "no output)")
		// Python's unittest ends on a bare OK, which anything else might print too.
		if ranUnittest && (line == "OK" || strings.HasPrefix(line, "OK (")) {
			r.note(Test, verdict{result: Passed})
		}
		ranUnittest = strings.HasPrefix(line, "Ran ") && !strings.HasPrefix(line, "Ran 0 ")
		line = withoutMargin(line)
		if kind, said := readTally(line); said.result != "" {
			r.note(kind, said)
		} else {
			r.readSign(line)
		}
	}
}

func (r *report) note(kind Kind, said verdict) {
	switch kind {
	case Test:
		r.tests.add(said)
		r.lastOfTests = said.result
	case Lint:
		r.lint.add(said)
	default:
		r.build.add(said)
	}
}

// withoutMargin drops the name that a monorepo's runner puts before each line: "web:test: " or "packages/web test: ".
func withoutMargin(line string) string {
	start := line[:min(len(line), 60)]
	if at := strings.Index(start, "test: "); at > 0 && strings.Count(start[:at], " ") <= 1 && (line[at-1] == ':' || line[at-1] == ' ') {
		return strings.TrimSpace(line[at+len("test: "):])
	}
	return line
}
