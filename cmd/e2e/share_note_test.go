package e2e

import (
	"testing"
)

func TestWhatASharerAddsIsShownFoundAndRemoved(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	link := w.share("s", "--from", "Ada", "--note", "Mind the zeppelin", "--with-output", "1.1")
	holds(t, w.ok("show", link), "Shared by Ada", "> Mind the zeppelin", "    upload.go:12")
	equal(t, "the box above the hits", s.guestPage(link+"/find?q=zeppelin").Find("#find").AttrOr("value", ""), "zeppelin")
	holds(t, s.asGuest(link+"/find?q=zeppelin", asFragment).body, "#sharer", "Mind the")
	w.ok("shares", "update", link, "--yes")
	holds(t, s.asGuest(link+".md").body, "zeppelin", "upload.go:12")
	w.fails("--hide needs a text", "shares", "update", link, "--yes", "--hide", "")
	w.ok("shares", "update", link, "--yes", "--note", "", "--with-output", "")
	lacks(t, s.asGuest(link+".md").body, "zeppelin", "upload.go:12")
}

func TestSharesSaysWhoCanReadALinkNow(t *testing.T) {
	t.Parallel()
	team := newSignInServer(t)
	ada, _ := team.member("ada@example.com")
	ada.write(oneTurn())
	link := ada.share("s", "--to", team.url, "--public")
	holds(t, ada.ok("shares"), "anyone with the link", link+"\n")
	team.restart("--forbid-public")
	equal(t, "members only", ada.links()[0].MembersOnly, true)
	holds(t, ada.ok("shares"), "members only")
}

func TestARefusedFormPromisesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	owner := w.serve().browse("/sessions/s/share", desktop)
	owner.click("[name=password]")
	owner.awaitText(".terms", "password")
	owner.eval(`String($("[name=to][value=gist]").click())`)
	owner.awaitText("main", "a link that turnfold serves")
	lacks(t, owner.eval(`$("main").innerText`), "asks for its password", "doubtful")
}

func TestTheLibraryShowsAndSearchesNotes(t *testing.T) {
	t.Parallel()
	team := newSignInServer(t)
	ada, cookie := team.member("ada@example.com")
	ada.write(oneTurn())
	link := ada.share("s", "--to", team.url, "--note", "Mind the zeppelin")
	holds(t, text(parse(t, team.asGuest("/team", cookie).body).Find("main .outcome")), "Note: Mind the zeppelin")
	hit := parse(t, team.asGuest("/team/search?q=zeppelin", cookie).body).Find(".hit")
	holds(t, text(hit), "note", "Mind the zeppelin")
	holds(t, team.asGuest(hit.AttrOr("href", ""), cookie).header.Get("Location"), "/s/")
	ada.ok("shares", "update", link, "--yes", "--note", "")
	equal(t, "found once it is removed", len(team.library("/team/search?q=zeppelin", cookie)), 0)
}
