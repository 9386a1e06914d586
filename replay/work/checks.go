package work

import (
	"slices"
	"strconv"
	"strings"
)

// checks judges a script's checks. Those of one kind become one, since their output cannot be told apart.
func (t *Tracker) checks(run Run, s *script, result Return) (deeds []Deed) {
	var list []check
	for _, c := range s.commands {
		for _, next := range checksOf(c) {
			next.scope = next.scopeOf()
			next.scope.Dir = Within(t.Root, t.folderOf(run, next.scope.Dir))
			list = join(list, next)
		}
	}
	if len(list) == 0 {
		return nil
	}
	said := readReport(result.Output)
	list = said.confirm(list)
	for _, c := range list {
		deed := Deed{Kind: c.kind, Name: shorten(c.name), Scope: c.scope.stored()}
		verdict := said.about(c, list)
		deed.Result = judge(c, verdict, said, result, s.compound)
		if deed.Result == "" && (said.missing || slices.ContainsFunc(deeds, func(d Deed) bool { return d.Result == Failed })) {
			// It may never have started.
			continue
		}
		if deed.Result == verdict.result {
			deed.Tally = shorten(verdict.tally)
		}
		deeds = append(deeds, deed)
	}
	return deeds
}

func join(list []check, next check) []check {
	at := slices.IndexFunc(list, func(c check) bool { return c.kind == next.kind })
	if at < 0 {
		return append(list, next)
	}
	c := &list[at]
	if len(c.name) < maxName && !slices.Contains(strings.Split(c.name, ", "), next.name) {
		c.name += ", " + next.name
	}
	c.scope = c.scope.with(next.scope)
	c.proves = c.proves && next.proves && !c.echoed && !next.echoed
	c.blamed = (c.blamed || next.blamed) && !c.echoed && !next.echoed
	c.filtered, c.head = c.filtered || next.filtered, max(c.head, next.head)
	c.unproven, c.broad = c.unproven && next.unproven, c.broad || next.broad
	return list
}

// confirm settles which commands ran tests, by whether a test runner reported.
func (r *report) confirm(list []check) []check {
	if r.tests.result == "" {
		return slices.DeleteFunc(list, func(c check) bool { return c.unproven })
	}
	at := slices.IndexFunc(list, func(c check) bool { return c.broad })
	if at >= 0 && !slices.ContainsFunc(list, func(c check) bool { return c.kind == Test }) {
		list[at].kind = Test
	}
	return list
}

// wholeBuilds report one result for all that they were asked to do, tests included.
var wholeBuilds = setOf("gradle gradlew mvn mvnw act")

// about picks what the output says of one check among those that shared it.
func (r *report) about(c check, all []check) verdict {
	has := func(kind Kind) bool { return slices.ContainsFunc(all, func(c check) bool { return c.kind == kind }) }
	var said verdict
	if c.kind == Test && r.tests.result != "" {
		return r.tests
	}
	// Linters and compilers report alike, and tests that do not compile have failed.
	if c.kind == Lint || !has(Lint) && (c.kind == Build || !has(Build)) {
		said.add(r.lint)
	}
	if c.kind == Build || !has(Build) && (c.kind == Lint || !has(Lint)) {
		said.add(r.build)
	}
	if c.kind == Test && said.result == Passed && !wholeBuilds[c.program] {
		return verdict{}
	}
	return said
}

// judge weighs the exit code, where it is the check's own, against the output.
func judge(c check, said verdict, r *report, result Return, compound bool) Result {
	exit := result.Exit
	if c.echoed {
		exit = echoedExit(c.label, result.Output)
		exit.Running = result.Exit.Running && !exit.Known
	}
	succeeded := exit.Known && exit.Code == 0 && c.proves
	// Tests that pass may print the failures that they provoke.
	doubtful := said.weak || c.kind == Test && r.lastOfTests != Failed
	cut := !exit.Known && !exit.Ended || c.head > 0 && strings.Count(result.Output, "\n")+1 >= c.head
	switch {
	case said.result == Failed && (!succeeded || !doubtful):
		return Failed
	case exit.Running, said.result == "" && (r.missing && !succeeded || c.kind == Test && r.empty):
		return ""
	case succeeded:
		return Passed
	case exit.Known && cutShort(exit.Code):
		return ""
	// Some agents give one exit code for several commands.
	case exit.Known && exit.Code != 0 && c.blamed && (said.result == "" || !compound || c.echoed):
		return Failed
	case said.result == Passed && cut && (said.weak || c.broad && c.kind != Test):
		// Only the first parts are known to have passed.
		return ""
	case said.result == Passed:
		return Passed
	case r.silent && exit.Known && exit.Code == 0 && !result.Unrecorded && !c.filtered && c.kind != Test && silentTools[c.program]:
		return Passed
	}
	return ""
}

// cutShort says that a timeout or a signal ended a command, or that it could not start.
func cutShort(code int) bool {
	return code < 0 || slices.Contains([]int{124, 126, 127, 130, 137, 141, 143}, code)
}

func echoedExit(label, output string) (exit Exit) {
	for line := range lines(tail(output, reportTail)) {
		rest, labelled := strings.CutPrefix(line, label)
		if label != "" {
			rest, _, _ = strings.Cut(strings.TrimSpace(rest), " ")
		}
		if code, err := strconv.Atoi(rest); labelled && err == nil {
			if exit.Known && exit.Code != code {
				// Several commands share the label.
				return Exit{}
			}
			exit = Exit{Known: true, Code: code}
		}
	}
	return exit
}
