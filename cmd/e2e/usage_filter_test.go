package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"turnfold/replay/formats/sample"
	"turnfold/views"
)

const sonnet, haiku = "claude-sonnet-4-6", "claude-haiku-4-5"

type usageReport struct {
	Total      usageJSON
	Previous   *usageJSON
	Sessions   int
	CacheShare float64 `json:"cache_share"`
	Costliest  []struct {
		ID     string
		Tokens int64
	}
}

// writeSpenders writes shop, which spends in July and August, and site, whose subagent uses a cheaper model.
func (w *world) writeSpenders() {
	shop, site := sample.NewChat("shop", longAgo.AddDate(0, -1, 0)), sample.NewChat("site", longAgo.AddDate(0, 0, 2))
	shop.Dir, site.Dir = "/work/shop", "/work/site"
	spend(shop.User("Fix the cart."), "m1", sonnet, 1_000_000)
	spendCached(shop.Wait(31*24*time.Hour).User("More."), "m2", sonnet, 1_000_000, 10_000_000)
	spend(site.User("Write the docs."), "m3", sonnet, 3_000_000)
	helper := spend(site.Subagent("a1").User("Look."), "m4", haiku, 1_000_000)
	helper.Record("assistant", object{"message": object{"content": []object{{"type": "tool_use", "id": "c", "name": "Grep"}}}})
	w.write(shop, site, helper)
}

func TestUsageForAnyPeriodAndFilter(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeSpenders()
	s := w.serve()
	for asked, want := range map[string]string{
		"": "$19.00", "on:2026-08": "$16.00 $3.00", "on:2026-08 project:shop": "$6.00 $3.00", "-on:2026-08": "$3.00", "model:haiku": "$1.00",
		"-model:haiku": "$18.00", "cart": "$9.00", "-project:shop": "$10.00",
		"after:2026-08-26 before:2026-08-29": "$10.00 $6.00", "tool:search": "$10.00",
	} {
		figures := texts(s.page("/usage?q="+url.QueryEscape(asked), inUTC).Find("#total > :first-child dd:not(.meta), #previous a"))
		equal(t, "the page for "+asked, strings.Join(figures, " "), want)
		report := decoded[usageReport](w, "usage", "--json", "--query", asked)
		figures = []string{fmt.Sprintf("$%.2f", *report.Total.CostUSD)}
		if report.Previous != nil {
			figures = append(figures, fmt.Sprintf("$%.2f", *report.Previous.CostUSD))
		}
		equal(t, "the command for "+asked, strings.Join(figures, " "), want)
	}
	page := s.page("/usage?q=on:2026-08&by=model", inUTC)
	equal(t, "figures", texts(page.Find("#total dt, #total dd")), []string{
		"Cost at list prices", "$16.00", "up 433%", "July 2026", "$3.00", "Tokens", "15M",
		"Read from cache", "67%", "Sessions", "2", "Active days", "2",
	})
	equal(t, "the legend", texts(page.Find(".legend li")), []string{sonnet, haiku})
	equal(t, "a subagent counts for its parent", texts(page.Find("#sessions td")),
		[]string{"Write the docs.", "4M", "$10.00", "Fix the cart.", "11M", "$6.00"})
	holds(t, w.ok("usage", "on:2026-08", "--by", "model"), "· "+haiku, "July 2026",
		"Searching", "2 sessions, with 67% of input read from cache")
}

func TestEveryBarAndRowOpensItsSessions(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeSpenders()
	s := w.serve()
	opened := func(address, links string) (lists []string) {
		s.page(address, inUTC).Find(links).Each(func(_ int, link *goquery.Selection) {
			target, err := url.Parse(link.AttrOr("href", ""))
			must(t, err)
			lists = append(lists, s.matching(target.Query().Get("q")))
		})
		return lists
	}
	equal(t, "days", opened("/usage", ".bar > a"), []string{"shop", "shop", "site"})
	equal(t, "weeks", opened("/usage?q=on:2026", ".bar > a"), []string{"shop", "shop site"})
	equal(t, "hours", opened("/usage?q=on:2026-08-27", ".bar > a"), []string{"site"})
	equal(t, "parts of a bar", opened("/usage?q=on:2026&by=model", ".bar g a"), []string{"shop", "shop site", "site"})
	equal(t, "rows", opened("/usage", "#projects a, #models a, #agents a, #tools a"),
		[]string{"site", "shop", "shop site", "site", "shop site", "site", "site"})
}

// The server counts again only what has changed, and the command counts everything.
func TestUsageKeepsUpWithForksAppendsAndForgetting(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.serve()
	random := rand.New(rand.NewPCG(3, 4))
	var chats []*sample.Chat
	for step := range 24 {
		chat := sample.NewChat(sample.UUID(fmt.Sprint("chat", step)), longAgo.Add(time.Duration(step)*time.Hour))
		switch at := random.IntN(max(len(chats), 1)); {
		case len(chats) < 2:
			chats = append(chats, chat)
		case step%6 == 5:
			w.ok("forget", chats[at].ID)
			chats, chat = slices.Delete(chats, at, at+1), nil
		case step%2 == 0:
			chat.Lines, chat.Parent = slices.Clone(chats[at].Lines), chats[at].Parent
			chats = append(chats, chat)
		default:
			chat = chats[at].Wait(30 * time.Hour)
		}
		if chat != nil {
			w.write(spend(chat.User(fmt.Sprint("Step ", step)), fmt.Sprint("m", step), sonnet, 1000*(step+1)))
		}
		var want []string
		for _, row := range decoded[usageReport](w, "usage", "--json").Costliest {
			want = append(want, views.Tokens(row.Tokens))
		}
		equal(t, fmt.Sprint("after step ", step), texts(s.page("/usage").Find("#sessions td.tokens")), want)
	}
}

func TestABarIsDrawnAndCanBeClicked(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeSpenders()
	b := w.serve().browse("/usage?q=on:2026-08&by=model", phone)
	const drawn = `$$(".bar g rect").map((r) => Math.round(r.getBoundingClientRect().height) + " at " + getComputedStyle(r).opacity)`
	equal(t, "$6, $9 and $1 on a scale of $10", b.eval(drawn), "120 at 1,180 at 1,20 at 1")
	b.click(".bar .series1 rect")
	b.awaitFiltered("on:2026-08-27 model:"+haiku, "site")
}

func TestUsageOfOddPeriods(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeSpenders()
	w.write(
		spend(sample.NewChat("early", time.Unix(100, 0)).User("Go."), "m5", sonnet, 1),
		spend(sample.NewChat("late", time.Date(9000, 1, 1, 0, 0, 0, 0, time.UTC)).User("Go."), "m6", sonnet, 1),
	)
	s := w.serve()
	for _, zone := range []string{"UTC", "America/Santiago", "Australia/Lord_Howe", "Pacific/Apia"} {
		for asked, tokens := range map[string]string{
			"": "16M", "days:99999": "16M", "before:9999": "16M", "after:0002": "16M", "after:8000": "1",
			"before:1971": "1", "on:2026 -on:2026-07": "15M",
			"on:2026-07 on:2026-08": "16M", "after:2011-12-20 before:2012-01-10": "", "on:2026-10-04": "",
		} {
			page := s.page("/usage?measure=tokens&q="+url.QueryEscape(asked), header{"Cookie", "turnfold_zone=" + zone})
			equal(t, asked+" in "+zone, text(page.Find(`#total dt:contains("Tokens") + dd`)), tokens)
		}
	}
}
