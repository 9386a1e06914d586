package redact

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/replay/excerpt"
)

// firstPass scans each distinct text once, and keeps only what it finds.
type firstPass struct {
	*hider
	ctx  context.Context
	work *pipeline
	// seen holds the keys of the sources so far, and ids the hashes of the identifiers.
	seen, ids map[uint64]struct{}
	projects  map[string]bool
	waiting   []source
	load      load
	// scanned belongs to the pipeline until that has ended.
	scanned []scanned
}

// scanned is a source that gave something away.
type scanned struct {
	key uint64
	hitList
}

// study learns the secrets of the excerpt, and of all that stands around it.
func (h *hider) study(ctx context.Context, x *excerpt.Excerpt, o Options) error {
	s := &firstPass{hider: h, seen: map[uint64]struct{}{}, ids: map[uint64]struct{}{}, projects: map[string]bool{}}
	s.work, s.ctx = newPipeline(ctx), ctx
	s.readExcerpt(x)
	err := s.readSession(x.Source(), !x.Whole())
	if o.Parent != nil {
		err = cmp.Or(err, s.readSession(o.Parent, true))
	}
	if len(o.Elsewhere) > 0 {
		err = cmp.Or(err, s.readVersions(x.Source(), o.Elsewhere))
	}
	s.flush()
	if err := cmp.Or(s.work.wait(), ctx.Err(), err); err != nil {
		return err
	}
	return h.learn(ctx, s.scanned, s.ids, s.projects, o.Show)
}

func (s *firstPass) readExcerpt(x *excerpt.Excerpt) {
	var w walker
	for e := range x.Events() {
		if w.event(e, field{}); !s.take(&w) {
			return
		}
	}
	w.head(new(x.Head()), field{})
	s.take(&w)
	for _, subagent := range x.Subagents {
		s.readExcerpt(subagent)
	}
}

// readSession reads the texts of a session that no excerpt holds and, if asked, those that one could.
func (s *firstPass) readSession(session *replay.Played, shareable bool) error {
	for member := range members(session) {
		events := member.Events.OfKind(replay.Dropped, replay.Unknown, replay.Damaged)
		if member.Events.Replaces {
			events = replay.All(member.Events)
		}
		s.readLeftovers(events)
	}
	if shareable {
		whole, err := excerpt.Take(session, excerpt.Everything)
		if err != nil {
			return err
		}
		s.readExcerpt(whole)
	}
	return session.Err()
}

// readLeftovers reads the texts of raw records, and of whatever was later replaced.
func (s *firstPass) readLeftovers(events iter.Seq2[int, *replay.Event]) {
	replacedAt := map[string]int{}
	for seq, e := range events {
		if e.Join == replay.Replace && e.ID != "" {
			replacedAt[e.ID] = seq
		}
	}
	var w walker
	for seq, e := range events {
		if e.Raw() || seq < replacedAt[e.ID] && e.Join != replay.Append {
			if w.record(e); !s.take(&w) {
				return
			}
		}
	}
}

// readVersions reads the events that only other versions have. The session's calls come first,
// since one that all versions have may be all that says which file another's result shows.
func (s *firstPass) readVersions(session *replay.Played, logs []replay.Log) (err error) {
	var runs []iter.Seq2[int, *replay.Event]
	for member := range members(session) {
		runs = append(runs, member.Events.OfKind(replay.Call))
	}
	for _, log := range logs {
		runs = append(runs, replay.All(log))
	}
	events := inSequence(runs)
	s.readLeftovers(events)
	var w walker
	for _, e := range events {
		if e.Raw() {
			continue
		}
		if w.event(e, field{}); !s.take(&w) {
			break
		}
	}
	for _, log := range logs {
		err = cmp.Or(err, log.Err())
	}
	return cmp.Or(err, session.Err())
}

// members yields a session and its subagents, at any depth.
func members(session *replay.Played) iter.Seq[*replay.Played] {
	all := []*replay.Played{session}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Subagents...)
	}
	return slices.Values(all)
}

// inSequence numbers the events of several runs as one.
func inSequence(runs []iter.Seq2[int, *replay.Event]) iter.Seq2[int, *replay.Event] {
	return func(yield func(int, *replay.Event) bool) {
		seq := 0
		for _, run := range runs {
			for _, e := range run {
				if !yield(seq, e) {
					return
				}
				seq++
			}
		}
	}
}

// take empties the walker, and says whether to go on.
func (s *firstPass) take(w *walker) bool {
	for _, f := range w.fields {
		if f.identifier {
			s.ids[hashOf(*f.text)] = struct{}{}
		}
		if f.folder {
			s.projects[(*f.text)[strings.LastIndexAny(*f.text, `/\`)+1:]] = true
		}
		key := f.source().key()
		if _, seen := s.seen[key]; !seen {
			s.seen[key], s.waiting = struct{}{}, append(s.waiting, f.source())
			s.load.add(len(*f.text))
		}
	}
	if w.fields = w.fields[:0]; s.load.full() {
		s.flush()
	}
	return !s.work.stopped()
}

func (s *firstPass) flush() {
	sources := s.waiting
	s.waiting, s.load = make([]source, 0, len(sources)), 0
	s.work.then(func() error { return s.scan(sources) })
}

func (s *firstPass) scan(sources []source) error {
	found, logins := make([]hitList, len(sources)), make([][]string, len(sources))
	err := inParallel(s.ctx, len(sources), func(i int) {
		found[i], logins[i] = scan(s.ctx, sources[i]), loginsIn(sources[i].text)
	})
	for i, src := range sources {
		if s.homes.learn(logins[i]); len(found[i].hits) > 0 {
			s.scanned = append(s.scanned, scanned{src.key(), found[i]})
		}
	}
	return err
}
