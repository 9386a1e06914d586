package views_test

import (
	"testing"

	"turnfold/store"
	"turnfold/views"
)

func TestSkipsAreToldOnceForEachFile(t *testing.T) {
	session := &store.Session{Path: "a.db"}
	session.Unknown, session.UnknownTypes = 2, []string{"song"}
	const want = "4 records of an unknown type (song) in 2 sessions"
	if got := views.SkippedByFile([]*store.Session{session, session}); len(got) != 1 || got[0].Finding != want {
		t.Errorf("got %v, want one file with %q", got, want)
	}
}
