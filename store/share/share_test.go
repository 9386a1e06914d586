package share

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/store/db"
)

func hiding(words ...string) Request { return Request{Choices: Choices{Hide: words}} }

func TestALinkHoldsWhatWasPreviewed(t *testing.T) {
	f := newFixture(t, "ask Globex about marigold42", "DB_PASSWORD=marigold42")
	request := hiding("globex")
	request.Turns = excerpt.Range{First: 1, Last: 1}
	draft := f.draft(request)
	f.say("said after the preview")
	link, err := f.Create(t.Context(), draft)
	must(t, err)
	f.follow(link)
	f.expect(link, "ask [REDACTED] about [REDACTED]", "!DB_PASSWORD", "!after the preview")
	if link.Title != "ask [REDACTED] about [REDACTED]" || f.onDisk("globex") || f.onDisk("marigold42") {
		t.Errorf("the title is %q, or shares.db holds what is hidden", link.Title)
	}
}

func TestNoLinkIsMadeOfAForgottenSessionOrOnceCancelled(t *testing.T) {
	f := newFixture(t, "first")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := f.Prepare(cancelled, "s", Request{}); !errors.Is(err, context.Canceled) {
		t.Errorf("preparing gave %v", err)
	}
	draft := f.draft(Request{})
	f.session = nil
	if _, err := f.Create(t.Context(), draft); err == nil || f.rows("links") > 0 {
		t.Errorf("creating gave %v, and %d links", err, f.rows("links"))
	}
}

func TestAnUpdateReplacesTheSnapshotAndKeepsTheExpiry(t *testing.T) {
	f := newFixture(t, "ask Globex")
	link := f.share(Request{Lifetime: time.Hour})
	f.expect(link, "Globex")
	f.now = f.now.Add(time.Minute)
	updated, err := f.Update(t.Context(), link.Token, f.draft(hiding("globex")))
	must(t, err)
	f.expect(link, "!Globex")
	if updated.Expires != link.Expires || updated.Edition != link.Edition+1 || f.onDisk("Globex") {
		t.Errorf("it went from %+v to %+v, or the old text is on the disk", link, updated)
	}
}

func TestALinkFollowsWithItsChoices(t *testing.T) {
	f := newFixture(t, "log in with marigold42")
	request := hiding("globex")
	request.Follow = true
	link := f.share(request)
	f.say("ask Globex", "DB_PASSWORD=marigold42")
	f.follow(link)
	f.expect(link, "ask [REDACTED]", "log in with [REDACTED]", "!marigold42")
	f.add(replay.Event{Kind: replay.Rewind, Count: 2})
	f.follow(link)
	f.expect(link, "log in with [REDACTED]", "!ask ")
	before := f.current(link).Edition
	if f.follow(link); f.current(link).Edition != before {
		t.Error("it was written again with no change")
	}
}

func TestALinkDoesNotFollowAnotherChatInItsFile(t *testing.T) {
	f := newFixture(t, "first")
	link := f.share(Request{Follow: true})
	f.session.Events = nil
	f.say("a private chat", "more of it")
	f.follow(link)
	f.expect(link, "first", "!private")
	if now := f.current(link); now.Follow || now.Trouble == "" {
		t.Errorf("got %+v", now)
	}
}

func TestRevokingLeavesNothing(t *testing.T) {
	f := newFixture(t, "a telling title")
	link := f.share(Request{Follow: true})
	f.expect(link, "telling")
	draft := f.draft(Request{})
	must(t, f.Revoke(t.Context(), link))
	if _, err := f.Store.Copy(t.Context(), link.Token); !errors.Is(err, db.ErrNotFound) {
		t.Errorf("reading gave %v", err)
	}
	if _, err := f.Update(t.Context(), link.Token, draft); !errors.Is(err, db.ErrNotFound) {
		t.Errorf("updating gave %v", err)
	}
	if f.rows("snapshots")+f.rows("snapshot_chunks") > 0 || f.onDisk("telling") || f.onDisk(link.Token) {
		t.Error("some of it is still stored")
	}
}

func TestAMarkRevokesWithoutTheDatabase(t *testing.T) {
	f := newFixture(t, "first")
	revoked, kept := f.share(Request{}), f.share(Request{})
	must(t, MarkRevoked(f.path(), "http://example.com/s/"+revoked.Token))
	if _, err := f.Store.Copy(t.Context(), revoked.Token); !errors.Is(err, db.ErrNotFound) {
		t.Errorf("reading gave %v", err)
	}
	must(t, f.Store.deleteMarked(t.Context()))
	if f.expect(kept, "first"); f.rows("links") != 1 {
		t.Errorf("%d links are stored", f.rows("links"))
	}
}

func TestAnExpiredLinkStopsFollowingAndIsLaterDeleted(t *testing.T) {
	f := newFixture(t, "first")
	link, lasting := f.share(Request{Follow: true, Lifetime: time.Hour}), f.share(Request{})
	if link.Expired(f.now.Add(time.Hour-time.Millisecond)) || !link.Expired(f.now.Add(time.Hour)) {
		t.Errorf("it expires at %d", link.Expires)
	}
	f.now = f.now.Add(time.Hour)
	f.say("second")
	f.follow(link)
	must(t, f.tidy(t.Context()))
	f.expect(link, "first", "!second")
	f.now = f.now.Add(keepExpired)
	must(t, f.tidy(t.Context()))
	if _, err := f.secrets(t.Context(), link.Token); err == nil || f.rows("links") != 1 {
		t.Errorf("its choices gave %v, and %d links are stored", err, f.rows("links"))
	}
	f.expect(lasting, "first")
}

func TestExtendingNeverShortens(t *testing.T) {
	f := newFixture(t, "first")
	const day = 24 * time.Hour
	for _, c := range []struct{ lifetime, extension, want time.Duration }{
		{time.Hour, day, day}, {day, time.Hour, day}, {day, 0, 0}, {0, day, 0},
	} {
		link, err := f.Extend(t.Context(), f.share(Request{Lifetime: c.lifetime}), c.extension)
		if must(t, err); f.current(link).Expires != Expiry(f.now, c.want) {
			t.Errorf("%+v: it expires at %d", c, link.Expires)
		}
	}
}

func TestAPasswordIsKeptApartAndOutlastsAnUpdate(t *testing.T) {
	f := newFixture(t, "first")
	made := f.share(Request{WithPassword: true})
	_, err := f.Update(t.Context(), made.Token, f.draft(Request{}))
	must(t, err)
	link := f.current(made)
	for offered, want := range map[string]bool{
		made.Password: true, strings.ToUpper(strings.ReplaceAll(made.Password, "-", " ")): true,
		"": false, made.Password[1:]: false, link.PasswordHash: false, f.share(Request{WithPassword: true}).Password: false,
	} {
		if link.HasPassword(offered) != want {
			t.Errorf("%q opens it: %t", offered, !want)
		}
	}
	if f.onDisk(made.Password) || f.PasswordOf(t.Context(), link) != made.Password {
		t.Error("the password is in shares.db, or the owner cannot get it again")
	}
}
