package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnfold/replay/formats/sample"
)

func chatIn(dir, id, prompt, answer string) *sample.Chat {
	chat := sample.NewChat(id, longAgo)
	chat.Dir = dir
	return chat.User(prompt).Edit(dir+"/"+id+".go", 1, "-old", "+new").Answer(answer)
}

func TestLibraryHoldsOnlyWorkingTeamLinks(t *testing.T) {
	t.Parallel()
	team := newSignInServer(t)
	ada, cookie := team.member("ada@example.com")
	bo, _ := team.member("bo@example.com")
	// Both have a session with the same id, and a clone of the same project.
	ada.write(chatIn("/home/ada/src/ledger", "s", "Retry budget", "The backoff doubles."),
		chatIn("/home/ada/site", "t", "Dark theme", "Backoff too."))
	bo.write(chatIn("/home/bo/work/ledger", "s", "Rounding error", "Use cents, Globex."),
		chatIn("/home/bo/x", "p", "Private matter", "Backoff."))
	team.write(chatIn("/srv/own", "o", "The owner's own", "Backoff."))
	retry, theme := ada.share("s", "--to", team.url), ada.share("t", "--to", team.url, "--expires", "1h")
	rounding := bo.share("s", "--to", team.url)
	bo.share("p", "--to", team.url, "--public")
	bo.share("p", "--to", team.url, "--password")

	found := func(page, asked string) string {
		return strings.Join(team.library("/team"+page+"?q="+url.QueryEscape(asked), cookie), ", ")
	}
	for asked, want := range map[string]string{
		"": "Rounding error, Dark theme, Retry budget", "author:ada": "Dark theme, Retry budget", "-author:ada@example.com": "Rounding error",
		"project:ledger": "Rounding error, Retry budget", "project:ledger author:bo": "Rounding error", "author:nobody": "",
		"backoff author:ada -theme": "Retry budget", "backoff author:bo": "", "file:t.go": "Dark theme",
		"private": "", "on:today cents": "Rounding error",
	} {
		equal(t, "the list for "+asked, found("", asked), want)
	}
	for asked, want := range map[string]string{
		`"backoff doubles"`: "Retry budget", "roundng": "Rounding error", "backoff project:site": "Dark theme", "backoff author:bo": "", "owner": "",
	} {
		equal(t, "the search for "+asked, found("/search", asked), want)
	}
	holds(t, team.asGuest("/team/suggestions?q=author:b", cookie).body, "author:bo@example.com")
	equal(t, "a faulty query", team.asGuest("/team?q=after:never", cookie).status, http.StatusBadRequest)

	bo.ok("shares", "update", rounding, "--yes", "--hide", "Globex")
	equal(t, "a word that is now hidden", found("/search", "globex")+found("/search", "cents"), "Rounding error")
	ada.ok("revoke", retry)
	team.pass(2 * time.Hour)
	equal(t, "after revoking and expiring", found("", "")+found("/search", "backoff"), "Rounding error")
	lacks(t, team.asGuest("/team", cookie).body, "project%3Asite")
	eventually(t, "no trace is left", func() bool {
		stored, _ := os.ReadFile(filepath.Join(team.data, "team.db"))
		return !strings.Contains(strings.ToLower(string(stored)), "globex") && strings.Contains(string(stored), "Rounding")
	})
	ada.ok("shares", "extend", theme, "--expires", "never")
	team.stop()
	must(t, os.Remove(filepath.Join(team.data, "team.db")))
	team = team.restart()
	eventually(t, "it is made again", func() bool { return found("", "") == "Rounding error, Dark theme" })
}

func TestLibraryPagesAndLeadsIntoSubagents(t *testing.T) {
	t.Parallel()
	team := newSignInServer(t)
	cookie, token := team.signIn("ada@example.com"), team.issue("nightly build")
	for n := range 51 {
		team.api(token, http.MethodPost, "", uploadOf(fmt.Sprintf(`"events":[{"kind":"prompt","text":"Run %d"}]`, n)))
		// Links of the same millisecond have no order.
		time.Sleep(time.Millisecond)
	}
	const subagent = `{"id":"a","events":[{"kind":"prompt","text":"Find the heron"}]}`
	team.api(token, http.MethodPost, "", uploadOf(`"events":[{"kind":"prompt","text":"<b>Birds"}],"subagents":[`+subagent+`,`+subagent+`]`))
	eventually(t, "all are listed", func() bool { return !strings.Contains(team.asGuest("/team", cookie).body, "still being added") })
	first := parse(t, team.asGuest("/team?q=author:nightly", cookie).body)
	equal(t, "the newest", text(first.Find("main .entry .title").First()), "<b>Birds")
	equal(t, "the second page", team.library(first.Find("#list [hx-get]").AttrOr("hx-get", ""), cookie), []string{"Run 1", "Run 0"})
	hit := parse(t, team.asGuest("/team/search?q=heron", cookie).body).Find("a.hit").AttrOr("href", "")
	holds(t, team.asGuest(team.asGuest(hit, cookie).header.Get("Location"), cookie).body, "Find the heron")
}

func TestHostileUploadsDoNotHarmTheLibrary(t *testing.T) {
	t.Parallel()
	team := newSignInServer(t)
	cookie, token := team.signIn("ada@example.com"), team.issue("ci")
	team.api(team.issue("victim"), http.MethodPost, "", uploadOf(`"events":[{"kind":"prompt","text":"Victim"}]`))
	for _, fields := range hostileUploads {
		team.api(token, http.MethodPost, "", uploadOf(strings.ReplaceAll(fields, "@", hostileText)))
	}
	kinds := strings.Fields("prompt shell task rejection output message thinking call result permission decision note compaction end rewind spent about")
	parts := []string{`"text":"alert"`, `"id":"a"`, `"opener":"a"`, `"join":"append"`,
		`"join":"replace"`, `"tool":{"kind":"edit","diffs":[{}]}`,
		`"tool":{"kind":"run"}`, `"outcome":{}`, `"images":[{}]`, `"at":-1`, `"local":true`, `"count":1`, `"deeds":[{"kind":"commit"}]`}
	random := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		events := make([]string, 200)
		for i := range events {
			events[i] = fmt.Sprintf(`{"kind":%q,%s,%s}`, kinds[random.IntN(len(kinds))], parts[random.IntN(6)], parts[6+random.IntN(len(parts)-6)])
		}
		status, receipt := team.api(token, http.MethodPost, "", uploadOf(`"events":[`+strings.Join(events, ",")+`]`))
		equal(t, receipt.Error, status, http.StatusOK)
	}
	eventually(t, "all are listed", func() bool { return !strings.Contains(team.asGuest("/team", cookie).body, "still being added") })
	for _, address := range []string{"/team", "/team/search?q=alert"} {
		page := parse(t, team.asGuest(address, cookie).body)
		holds(t, text(page.Find("main")), "alert")
		equal(t, "live markup", page.Find(`script:not([src]), [onerror], [href^="javascript"], img[src^="http"]`).Length(), 0)
	}
	equal(t, "the victim's", team.library("/team?q=author:victim", cookie), []string{"Victim"})
	equal(t, "words put in their mouth", len(team.library("/team/search?q=author:victim+Intruder", cookie)), 0)
	lacks(t, team.errs.String(), "level=")
}

func TestQuotas(t *testing.T) {
	t.Parallel()
	team := newSignInServer(t, "--quota-links", "2", "--quota-size", "20kB")
	ada, _ := team.member("ada@example.com")
	bo, _ := team.member("bo@example.com")
	chat := oneTurn()
	ada.write(chat)
	bo.write(oneTurn())
	first, second := ada.share("s", "--to", team.url), ada.share("s", "--to", team.url)
	ada.fails("Your quota of links is 2, and you have 2. Revoke some links, even expired ones", "share", "s", "--yes", "--to", team.url)
	bo.share("s", "--to", team.url)
	ada.ok("shares", "update", first, "--yes")
	ada.ok("revoke", second)
	ada.share("s", "--to", team.url)

	var numbers strings.Builder
	for n := range 20_000 {
		fmt.Fprint(&numbers, n*n*7919%100_003, " ")
	}
	ada.write(chat.User("More").Answer(numbers.String()))
	ada.fails("even expired ones", "shares", "update", first, "--yes")
	ada.fails("Your quota is 20 kB, your other links take", "shares", "update", first, "--yes")
	holds(t, team.asGuest(first, team.signIn("bo@example.com")).body, "Why do uploads stall?")
}
