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
func (l *Library) readOriginal(ctx context.Context, id string, use func(share.Original) error) error {
	return l.Read(ctx, id, func(s *Session) error {
		original, err := s.original(ctx)
		if err != nil {
			return err
		}
		return use(original)
	})
}

func (s *Session) original(ctx context.Context) (o share.Original, err error) {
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
	if o.Played, err = s.play(logs, s.Session, head, own); err != nil {
		return o, err
	}
	if parent == nil {
		o.Parent = parentOnDisk(ctx, s.Path, o.Played)
		return o, nil
	}
	o.Parent, err = s.play(logs, parent, parent.Head, logs.Of(parent))
	return o, err
}

// play groups a log into turns, with the subagents that the cache has of its session.
func (s *Session) play(logs *store.Logs, session *store.Session, head replay.Head, log replay.Log) (*replay.Played, error) {
	stored, err := s.tx.Subagents(session)
	if err != nil {
		return nil, err
	}
	var subagents []*replay.Played
	for _, subagent := range stored {
		subagents = append(subagents, replay.Play(subagent.Head, logs.Of(subagent), nil))
	}
	played := replay.Play(head, log, subagents)
	return played, played.Err()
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
