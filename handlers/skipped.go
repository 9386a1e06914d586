package handlers

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/store"
	"turnfold/views"
)

// noticedSessions bounds the list's work once an agent's format has changed, and every session has unknown records.
const noticedSessions = 40

func (s *Server) showSkipped(c echo.Context) error {
	return s.showPage(c, "Skipped", "/skipped", func(ctx context.Context, frame views.Frame) (templ.Component, error) {
		problems, err := s.Library.Problems(ctx)
		files := make([]views.Folder, len(problems))
		for i, problem := range problems {
			files[i] = views.Folder{Path: problem.Path, Finding: problem.String()}
		}
		sessions, skipsErr := s.Library.WithSkips(ctx, 0)
		return frame.Skipped(files, s.entries(c, sessions)), cmp.Or(err, skipsErr)
	})
}

// skipNotice lists what could not be read in full and has not been dismissed.
// What may be hiding chats comes before files that are no transcripts.
func (s *Server) skipNotice(ctx context.Context) (notice views.SkipNotice, err error) {
	problems, err := s.Library.Problems(ctx)
	sessions, skipsErr := s.Library.WithSkips(ctx, noticedSessions)
	dismissed, settingErr := s.Library.DismissedNotices(ctx)
	var files, foreign []views.Folder
	for _, problem := range problems {
		switch file := (views.Folder{Path: problem.Path, Finding: problem.String()}); {
		case dismissed[problemKey(problem)]:
		case problem.Cause == formats.ErrNotTranscript.Error():
			foreign = append(foreign, file)
		default:
			files = append(files, file)
		}
	}
	sessions = slices.DeleteFunc(sessions, func(session *store.Session) bool {
		return !slices.ContainsFunc(skipKeys(session), func(key string) bool { return !dismissed[key] })
	})
	notice.Files, notice.Partial = slices.Concat(files, views.SkippedByFile(sessions), foreign), len(sessions) == noticedSessions
	return notice, cmp.Or(err, skipsErr, settingErr)
}

// dismissSkipNotice hides the notice until something of another kind cannot be read.
func (s *Server) dismissSkipNotice(c echo.Context) error {
	ctx := c.Request().Context()
	problems, err := s.Library.Problems(ctx)
	sessions, skipsErr := s.Library.WithSkips(ctx, 0)
	if err := cmp.Or(err, skipsErr); err != nil {
		return err
	}
	keys := map[string]bool{}
	for _, problem := range problems {
		keys[problemKey(problem)] = true
	}
	for _, session := range sessions {
		for _, key := range skipKeys(session) {
			keys[key] = true
		}
	}
	return editedList(c, s.Library.DismissNotices(ctx, slices.Collect(maps.Keys(keys))))
}

func problemKey(problem store.Problem) string { return noticeKey(problem.Path, problem.Cause) }

// skipKeys names the kinds of trouble in a session. A new kind of record is one trouble, however many sessions come to hold it.
func skipKeys(session *store.Session) (keys []string) {
	if session.Damaged > 0 {
		keys = append(keys, noticeKey(session.ID, "damaged"))
	}
	if session.Unknown > 0 {
		keys = append(keys, noticeKey(session.Agent, ""))
	}
	for _, name := range session.UnknownTypes {
		keys = append(keys, noticeKey(session.Agent, name))
	}
	return keys
}

// noticeKey is a hash, so that no path of a forgotten chat stays in the settings.
func noticeKey(where, what string) string {
	return strconv.FormatUint(replay.KeyOf(where+"\n"+what), 36)
}
