package sender

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"turnfold/replay/formats"
	"turnfold/store"
	"turnfold/store/feed"
	"turnfold/store/ingest"
)

// statusInterval leaves room for the way to the receiver's page within a second.
const statusInterval = 400 * time.Millisecond

func (s *Sender) followFiles(ctx context.Context) {
	var scan *feed.Scan
	roots := func() []string { return append(s.Roots(), s.inProjects()...) }
	ingest.Watch(ctx, roots, s.Skip, func(found ingest.Found) {
		s.tellFiles(found)
		s.tellSides(found.Paths)
		if problems := problemsOf(found); found.IsScan && (scan == nil || !slices.Equal(problems, scan.Problems)) {
			scan = &feed.Scan{Problems: problems}
			s.send(feed.Reply{News: &feed.News{Scan: scan}}, nil)
		}
	})
}

func (s *Sender) tellFiles(found ingest.Found) {
	for page := range slices.Chunk(asSent(s.changedFiles(found)), feed.PageItems) {
		s.send(feed.Reply{News: &feed.News{Files: page}}, nil)
	}
}

func (s *Sender) inProjects() []string {
	s.mutex.Lock()
	projects := s.projects
	s.mutex.Unlock()
	return ingest.Resolve(formats.InProjects(s.Env, projects))
}

// lookIn offers the projects' transcripts now. They are watched from the next scan on.
func (s *Sender) lookIn(projects []string) {
	s.mutex.Lock()
	s.projects = ingest.LocalFolders(projects)
	s.mutex.Unlock()
	s.tellFiles(ingest.Found{Files: ingest.FilesAt(s.inProjects())})
}

func problemsOf(found ingest.Found) (problems []store.Problem) {
	for _, problem := range found.Problems {
		problems = append(problems, store.Problem{Path: feed.SentPath(problem.Path), Cause: problem.Cause})
	}
	for _, f := range found.Files {
		if path := feed.SentPath(f.Path); !feed.Sendable(path) {
			problems = append(problems, store.Problem{Path: path, Cause: "its path is too long to send, or has a backslash or a control character"})
		}
	}
	return problems[:min(len(problems), feed.PageItems)]
}

// changedFiles lists the transcripts that are not as the receiver last heard.
func (s *Sender) changedFiles(found ingest.Found) (changed []store.File) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	present := make(map[string]bool, len(found.Files))
	for _, f := range found.Files {
		if present[f.Path] = true; s.offered[f.Path] != f {
			s.offered[f.Path], changed = f, append(changed, f)
		}
	}
	for path := range s.offered {
		if !present[path] && startsWithAny(path, found.Missing) && ingest.Gone(path) {
			delete(s.offered, path)
			changed = append(changed, store.File{Path: path, Size: -1})
		}
	}
	return changed
}

func startsWithAny(path string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}

func (s *Sender) watchSides(files []store.File) {
	s.mutex.Lock()
	for _, f := range files {
		f.Path = feed.OwnPath(f.Path)
		s.sides[f.Path] = f
	}
	s.mutex.Unlock()
	s.tellSides([]string{""})
}

// tellSides looks at the files beside transcripts whose paths start with one of the prefixes.
func (s *Sender) tellSides(prefixes []string) {
	var changed []store.File
	s.mutex.Lock()
	for path, heard := range s.sides {
		if !startsWithAny(path, prefixes) {
			continue
		}
		if now := ingest.SideFileAt(path); now.Size >= 0 && now != heard {
			s.sides[path], changed = now, append(changed, now)
		}
	}
	s.mutex.Unlock()
	for page := range slices.Chunk(asSent(changed), feed.PageItems) {
		s.send(feed.Reply{News: &feed.News{Sides: page}}, nil)
	}
}

// followStatuses also keeps the heartbeat.
func (s *Sender) followStatuses(ctx context.Context, told map[store.AgentID]store.Status) {
	look, beat := time.Tick(statusInterval), time.Tick(feed.Heartbeat)
	for {
		select {
		case <-ctx.Done():
			return
		case <-beat:
			s.send(feed.Reply{}, nil)
		case <-look:
			told = s.tellStatuses(told)
		}
	}
}

// tellStatuses sends them unless they are as told, and returns them.
func (s *Sender) tellStatuses(told map[store.AgentID]store.Status) map[store.AgentID]store.Status {
	if told != nil && maps.Equal(told, ingest.CurrentStatuses(s.Env)) {
		return told
	}
	// A file that was caught half-written looks like an exit.
	time.Sleep(ingest.BurstDelay)
	current, statuses := ingest.CurrentStatuses(s.Env), &feed.Statuses{Now: time.Now().UnixMilli()}
	for id, status := range current {
		statuses.Of = append(statuses.Of, feed.Status{AgentID: id, Status: status})
	}
	statuses.Of = statuses.Of[:min(len(statuses.Of), feed.PageItems)]
	s.send(feed.Reply{News: &feed.News{Statuses: statuses}}, nil)
	return current
}
