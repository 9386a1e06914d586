package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func (s teamServer) restart() teamServer {
	s.t.Helper()
	return teamServer{s.serve("--listen", strings.TrimPrefix(s.url, "http://"))}
}

func TestRevokingAndHidingOutlastAnOutage(t *testing.T) {
	t.Parallel()
	w, team := newWorld(t), newTeam(t)
	w.write(oneTurn())
	s := w.serve()
	args := []string{"s", "--follow", "--to", team.url, "--token", team.issue("laptop")}
	kept, revoked := w.share(args...), w.share(args...)
	team.stop()
	w.fails(kept+" may still show them", "shares", "hide", "chunk")
	w.fails("still works", "revoke", revoked)
	equal(t, "following", []bool{w.links()[0].Follow, w.links()[1].Follow}, []bool{false, true})
	holds(t, w.ok("shares"), "being revoked")
	holds(t, text(s.page("/shares").Find(`[data-link="2"]`)), "being revoked", "may still work")
	w.fails("being revoked", "shares", "update", revoked, "--yes")

	team = team.restart()
	eventually(t, "the revoke gets through", func() bool { return len(team.links()) == 1 })
	equal(t, "the revoked link", team.asGuest(revoked).status, http.StatusNotFound)
	eventually(t, "the word is hidden", func() bool { return strings.Contains(team.asGuest(kept).body, "The last [REDACTED]") })

	s.stop()
	team.stop()
	w.fails("still works", "forget", "s")
	team = team.restart()
	equal(t, "links, once listing has asked again", []int{len(w.links()), len(team.links())}, []int{0, 0})
}

func TestARestoredTeamLinkFollowsOnlyAfterAPreview(t *testing.T) {
	t.Parallel()
	w, team := newWorld(t), newTeam(t)
	chat := oneTurn()
	w.write(chat)
	link := w.share("s", "--follow", "--to", team.url, "--token", team.issue("laptop"))
	backup := filepath.Join(w.home, "backup")
	w.ok("backup", backup)
	w.ok("shares", "update", link, "--hide", "chunk", "--yes")
	w.env["TURNFOLD_DATA"] = backup
	s := w.serve()
	w.ok("shares", "resume", "--all")
	w.fails("Update it to follow again", "shares", "resume", link)
	w.fails("may still show them", "shares", "hide", "flag")
	lacks(t, w.ok("shares", "--json"), `"paused": true`)
	holds(t, text(s.page("/shares").Find(".trouble")), "still serves the link")
	holds(t, w.ok("shares"), "following paused")
	lacks(t, team.asGuest(link).body, "last chunk")

	w.ok("shares", "update", link, "--hide", "chunk", "--yes")
	w.write(chat.User("And downloads?").Answer("They are fine."))
	eventually(t, "the link follows", func() bool { return team.sharedStates(link) == "answered answered" })
	lacks(t, team.asGuest(link).body, "last chunk")
}
