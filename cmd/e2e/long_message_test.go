package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"turnfold/replay/formats/sample"
)

// longAnswer is about 45 KB, and ends with a word of its own.
func longAnswer(n int) string {
	return numbered(fmt.Sprintf("Paragraph %%d of **answer %d** goes on for as long as a line does.\n", n), 700) + fmt.Sprint("\nfinale", n)
}

func longAnswers(c *sample.Chat, count int) *sample.Chat {
	for n := range count {
		c.User(fmt.Sprint("Question ", n)).Answer(longAnswer(n))
	}
	return c
}

func TestLongAnswersAreCutAndAllOfEachIsInReach(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(longAnswers(sample.NewChat("s", longAgo), 9))
	s := w.serve()
	link := strings.TrimSpace(w.ok("share", "s", "--yes"))
	for _, address := range []string{"/sessions/s", link} {
		page := s.page(address)
		messages := page.Find(".message")
		equal(t, "answers drawn", page.Find(".prose").Length(), 4)
		holds(t, text(messages.First()), "Paragraph 1 of answer 0", "more lines")
		holds(t, text(messages.Last()), "Paragraph 1 of answer 8")
		lacks(t, text(messages), "finale")
		holds(t, text(s.follow(messages.First().Find(".gap")).Find(".prose")), "Paragraph 1 of", "finale0")
		waiting := s.follow(messages.Eq(5).Find("[data-lazy]"))
		holds(t, text(s.follow(waiting.Find(".gap")).Selection), "finale5")
		equal(t, "what is copied", s.send(http.MethodGet, waiting.Find(".copy").AttrOr("data-copy", ""), nil, asOwner).body, longAnswer(5))
		holds(t, text(s.page(messages.Eq(5).Find(".permalink").AttrOr("href", "")).Selection), "finale5")
	}
	holds(t, w.ok("export", "s"), "finale0", "finale5", "finale8")
}

func TestALongPlanAndManyChangesOpenWhole(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var edits []sample.Object
	for n := range 60 {
		edits = append(edits, sample.Object{"old_string": fmt.Sprint("old", n), "new_string": fmt.Sprint("new", n)})
	}
	c := sample.NewChat("s", longAgo).User("Plan.").Tool("ExitPlanMode", sample.Object{"plan": longAnswer(1)}, "User has approved your plan.")
	w.write(c.Tool("MultiEdit", sample.Object{"file_path": "a.go", "edits": edits}, "ok").Answer("Done."))
	s := w.serve()
	page := s.opened()
	lacks(t, text(page.Selection), "finale1", "new59")
	holds(t, text(s.follow(page.Find(".plan .gap")).Find(".prose")), "Paragraph 1 of", "finale1")
	equal(t, "changes", s.follow(page.Find(".call a.gap")).Find(".diff").Length(), 60)
}

func TestThePlaceInALongAnswerOutlastsAnUpdateAndAReload(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := longAnswers(sample.NewChat("s", longAgo), 7)
	w.write(c)
	b, r := w.serve().read("/sessions/s", desktop)
	const answer = "article:nth-child(6)"
	b.await(`($("` + answer + `").scrollIntoView(), $("` + answer + ` .prose"))`)
	b.click(answer + " a.gap")
	b.awaitText(answer, "finale5")
	seen := r.lookAfter(`$("` + answer + ` .prose > :nth-child(650)").scrollIntoView()`)
	w.write(c.User("More.").Answer("Done."))
	b.awaitText("#turns", "More.")
	r.expect("an update moves nothing", seen.same)
	r.navigate(`location.reload()`)
	b.awaitText(answer, "finale5")
	r.expect("a reload moves nothing", seen.same)
}

func TestAPageOfLongAnswersStartsShortAndSkipsNoTurn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("wordy", longAgo)
	var want []string
	for n := range 30 {
		chat.User(fmt.Sprint("Question ", n)).Answer(strings.Repeat("Some words. ", 250))
		want = append(want, strconv.Itoa(n))
	}
	w.write(chat)
	s := w.serve()
	page := s.page("/sessions/wordy")
	shown := attributes(page.Find("article"), "data-n")
	equal(t, "at first", shown, want[:2])
	for later := page.Find("#turns [data-more=later]"); later.Length() > 0; later = page.Find("[data-more=later]") {
		page = s.follow(later)
		shown = append(shown, attributes(page.Find("article"), "data-n")...)
	}
	equal(t, "in all", shown, want)
}
