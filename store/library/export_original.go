package library

import (
	"cmp"
	"context"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/chunk"
	"turnfold/store/share"
)

func (l *Library) findOriginal(ctx context.Context, id string) (share.Original, error) {
	session, err := l.Find(ctx, id)
	if err != nil {
		return share.Original{}, err
	}
	return share.Original{Session: &session.Session, Revision: session.Revision}, nil
}

// readOriginal runs use on a session whose text stays in the cache. As in Read, use may be called twice.
func (l *Library) readOriginal(ctx context.Context, id string, detail replay.Detail, use func(share.Original) error) error {
	return l.Read(ctx, id, func(s *Session) error {
		original, err := s.original(ctx, detail)
		if err != nil {
			return err
		}
		return use(original)
	})
}

func (s *Session) original(ctx context.Context, detail replay.Detail) (o share.Original, err error) {
	o = share.Original{Session: &s.Session.Session, Revision: s.Revision, Image: s.tx.Image}
	parent, err := s.Parent()
	if err != nil {
		return o, err
	}
	lacking, err := s.lacking(cmp.Or(parent, s.Session))
	if err != nil {
		return o, err
	}
	if lacking.Len() > 0 {
		o.Elsewhere = append(o.Elsewhere, lacking)
	}
	logs := s.tx.Logs()
	head, own := s.Head, logs.Of(s.Session)
	if s.other != nil {
		shown, err := s.tx.ByKey(s.Key)
		if err != nil {
			return o, err
		}
		head, own, o.Elsewhere = s.other.played.Recorded, s.otherLog(), append(o.Elsewhere, logs.Of(shown))
	}
	subagents, err := s.playSubagents(logs, s.Session)
	if err != nil {
		return o, err
	}
	o.Played = replay.Play(head, own, subagents, detail)
	if parent == nil {
		o.Parent = parentOnDisk(ctx, s.Path, o.Played)
		return o, o.Played.Err()
	}
	siblings, err := s.playSubagents(logs, parent)
	o.Parent = replay.Play(parent.Head, logs.Of(parent), siblings, replay.TurnsOnly)
	return o, cmp.Or(err, o.Parent.Err(), o.Played.Err())
}

func (s *Session) playSubagents(logs *store.Logs, of *store.Session) (played []*replay.Played, _ error) {
	subagents, err := s.tx.Subagents(of)
	for _, subagent := range subagents {
		played = append(played, replay.Play(subagent.Head, logs.Of(subagent), nil, replay.TurnsOnly))
	}
	return played, err
}

// otherLog is the events of a version that is not the shown one, under the session's title.
func (s *Session) otherLog() replay.Log {
	var events replay.EventList
	for _, e := range replay.All(s.other.played.Events) {
		events.Add(e)
	}
	return new(append(events, s.TitleEvents()...))
}

// lacking gathers the events that only other versions have, of a session and of its subagents.
func (s *Session) lacking(top *store.Session) (replay.Log, error) {
	family, err := s.tx.Subagents(top)
	if err != nil {
		return nil, err
	}
	tape := new(chunk.Spool).NewTape()
	for _, member := range append(family, top) {
		if err := s.tx.EachLacking(member, tape.Add); err != nil {
			return nil, err
		}
	}
	return tape, nil
}
