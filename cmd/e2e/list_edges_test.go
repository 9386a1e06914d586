package e2e

import (
	"testing"

	"turnfold/replay/formats/sample"
)

func TestUsageLeadsToLogsWithNoTurn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	gone := sample.NewChat("gone", longAgo)
	gone.Dir = "/src/lonely"
	w.write(gone.Subagent("a1").User("Warmup").Answer("Ready."), sample.NewChat("s", longAgo.AddDate(0, -2, 0)).User("Go.").Answer("Done."))
	s := w.serve()
	links := attributes(s.page("/usage?q=after:2020").Find(`main a[href^="/?q="]`), "href")
	equal(t, "it has links", len(links) > 2, true)
	for _, link := range links {
		equal(t, link+" has sessions", len(s.listed(link[1:])) > 0, true)
	}
	equal(t, "the rows under their heading", s.page("/?q=project:lonely").Find("#turnless ~ .row").Length(), 1)
	equal(t, "unfiltered", s.listed(""), []string{"s"})
}

func TestAnEmptyListGivesItsCause(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(sample.NewChat("s", longAgo).User("Go.").Answer("Done."))
	_, said, status := w.run("list", "project:nope")
	holds(t, said, "No session matches these filters. Without them the list has 1 session.")
	equal(t, "a filter's status", status, 0)
	_, said, status = w.run("list", w.writeFile("cut.zip", "PK\x03\x04 cut off"))
	holds(t, said, "cut.zip")
	holds(t, said, "no session could be read")
	equal(t, "a bad file's status", status, 1)
}

func TestAnAnsweredQuestionIsNotTheCurrentStep(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(sample.NewChat("s", w.now()).User("Go.").Ask("Which?", "A", "A", "B"))
	holds(t, w.ok("list", "--json"), `"outcome": "Working…"`)
}

func TestFiltersFollowSessionsThatComeChangeAndGo(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	first, second := sample.NewChat("first", longAgo), sample.NewChat("second", longAgo)
	w.write(first.User("Go.").Answer("Done."))
	s := w.serve()
	total := func() string { return text(s.page("/").Find("main .end")) }
	equal(t, "at first", total(), "1 session")
	first.Branch, second.Branch = "moved", "new"
	w.write(first.User("More.").Answer("Done."), second.User("Other.").Answer("Done."), second.Subagent("a1").User("Look.").Answer("Seen."))
	w.ok("index")
	equal(t, "after changes", []string{total(), s.matching("branch:moved"), s.matching("branch:new")},
		[]string{"2 sessions", "first", "second"})
	s.post("/sessions/second/forget")
	equal(t, "after one is forgotten", total(), "1 session")
}

func TestTheDemoOpensByItsAddress(t *testing.T) {
	t.Parallel()
	s := newWorld(t).serve()
	for _, path := range []string{"/demo", "/demo/"} {
		s.browse(path, desktop).awaitText("#list", "client-a/backend")
		equal(t, "a stranger at "+path, s.send("GET", path, nil).status, 401)
	}
}

func TestACommandIsUnansweredOnlyIfItWasRejected(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(sample.NewChat("handled", longAgo).Local("exit", "Bye!"), sample.NewChat("rejected", longAgo).User("Unknown skill: deploy"))
	equal(t, "unanswered", w.serve().matching("state:unanswered"), "rejected")
}
