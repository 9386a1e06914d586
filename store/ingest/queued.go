package ingest

import (
	"context"
	"sync"

	"turnfold/replay/formats"
	"turnfold/replay/project"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/disk"
)

// glancesAtOnce bounds the files that one call to Queued opens.
const glancesAtOnce = 1000

// Queued is a session whose file has yet to be read, as far as the file's start tells.
type Queued struct {
	ID, Title, Agent, AgentName, Project, Branch string
	StartedAt                                    int64
	file                                         store.File
}

// glances remembers the start of each queued file that a page has asked about, until the queue is empty.
type glances struct {
	sync.Mutex
	// byPath is nil for a file that cannot be listed unread.
	byPath, byID map[string]*Queued
	local        thisMachine
}

// Queued lists the wanted sessions that are new to the archive and wait their turn, newest first. Files are opened
// only here, so it costs indexing nothing. A cursor is 0 at the start and at the end.
func (ix *Indexer) Queued(ctx context.Context, cursor, limit int, wanted func(*Queued) bool) (found []*Queued, next int, err error) {
	ix.reporter.Lock()
	jobs := ix.reporter.queued
	ix.reporter.Unlock()
	// Jobs leave from the front, so a cursor counts those behind it.
	if cursor > 0 {
		jobs = jobs[max(len(jobs)-cursor, 0):]
	}
	if len(jobs) == 0 {
		return nil, 0, nil
	}
	err = ix.Cache.Archive.Read(ctx, func(t archive.Tx) error {
		// Only the whole of a file tells whether it is a copy of a forgotten chat.
		if anyForgotten, err := t.AnyForgotten(); err != nil || anyForgotten {
			jobs = nil
			return err
		}
		for opened := 0; len(jobs) > 0 && len(found) < limit && opened < glancesAtOnce; jobs = jobs[1:] {
			if !jobs[0].unseen {
				continue
			}
			session, isNew := ix.glances.at(ctx, jobs[0].file)
			if isNew {
				opened++
			}
			if session == nil || !wanted(session) {
				continue
			}
			known, err := t.Knows(session.ID)
			if err != nil {
				return err
			}
			if !known {
				found = append(found, session)
			}
		}
		return nil
	})
	return found, len(jobs), err
}

// ReadQueued reads a session that Queued has listed, without waiting for its turn.
func (ix *Indexer) ReadQueued(ctx context.Context, id string) error {
	ix.glances.Lock()
	session := ix.glances.byID[id]
	ix.glances.Unlock()
	if session == nil {
		return nil
	}
	_, err := ix.finish(ctx, []job{{file: session.file}}, nil)
	return err
}

func (g *glances) at(ctx context.Context, file store.File) (session *Queued, isNew bool) {
	g.Lock()
	defer g.Unlock()
	if session, known := g.byPath[file.Path]; known {
		return session, false
	}
	if g.byPath == nil {
		g.byPath, g.byID = map[string]*Queued{}, map[string]*Queued{}
	}
	// The answer is kept, so a request that is given up must not cut it short.
	session = g.glance(context.WithoutCancel(ctx), file)
	if session == nil || g.byID[session.ID] != nil {
		g.byPath[file.Path] = nil
		return nil, true
	}
	g.byPath[file.Path], g.byID[session.ID] = session, session
	return session, true
}

func (g *glances) clear() {
	g.Lock()
	defer g.Unlock()
	g.byPath, g.byID = nil, nil
	g.local.repositories.Clear()
}

// glance leaves out a session that may get another id once it is read.
func (g *glances) glance(ctx context.Context, file store.File) *Queued {
	content, _, err := disk.Open(file.Path)
	if err != nil {
		return nil
	}
	defer content.Close()
	s := formats.Glance(ctx, formats.File{Path: file.Path, Content: content})
	if s == nil || s.Relayed || !archive.KeepsID(s.ID) {
		return nil
	}
	place := store.PlaceOf(g.local.repository(s.Dir), s.Dir, s.Branch)
	label := project.Labels([]project.Place{place})[place]
	return &Queued{
		ID: s.ID, Title: s.Title, Agent: s.Agent, AgentName: s.AgentName, Project: label, Branch: s.Branch, StartedAt: s.StartedAt, file: file,
	}
}
