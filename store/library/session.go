package library

import (
	"context"
	"errors"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// Session is one of the owner's sessions, or another version of one. It can be used only inside Read.
type Session struct {
	*store.Session
	Chat Chat
	// Of is the id of the session that this is another version of, or "".
	Of string

	library *Library
	tx      *store.Tx
	other   *playedChat
}

type replayKey struct{ chat, version, digest int64 }

var errStale = errors.New("the session waits to be read again")

// Read runs use on a session as it is now. One that the cache lacks, or has stale or damaged,
// is read from the archive first, so use may be called twice.
func (l *Library) Read(ctx context.Context, id string, use func(*Session) error) error {
	found := false
	attempt := func(staleWillDo bool) error {
		return l.cache.Read(ctx, func(t *store.Tx) error {
			session, err := l.session(ctx, t, id)
			if err != nil {
				return err
			}
			if found = true; session.Stale && !staleWillDo {
				return errStale
			}
			return use(session)
		})
	}
	err := attempt(false)
	damaged, missing := errors.Is(err, db.ErrDamaged), errors.Is(err, db.ErrNotFound) && !found
	if !damaged && !missing && !errors.Is(err, errStale) {
		return err
	}
	// If it cannot be mended, what the cache has is still worth a try.
	_ = l.mend(ctx, id, damaged)
	return attempt(true)
}

func (l *Library) session(ctx context.Context, t *store.Tx, id string) (*Session, error) {
	cached, err := t.Session(id)
	if !errors.Is(err, db.ErrNotFound) {
		return &Session{Session: cached, Chat: cachedChat{t, cached}, library: l, tx: t}, err
	}
	chat, version, err := l.resolve(ctx, id)
	if err != nil {
		return nil, err
	}
	if cached, err = t.ByKey(chat.Key); err != nil {
		return nil, err
	}
	if version == 0 || version == cached.Version {
		return &Session{Session: cached, Chat: cachedChat{t, cached}, library: l, tx: t}, nil
	}
	other, stored, err := l.replay(ctx, chat, version)
	if err != nil {
		return nil, err
	}
	described := *cached
	described.Session, described.ID = other.played.Session, archive.VersionID(chat.ID, version)
	described.Version, described.Path, described.Unfinished = version, stored.Source.Path, false
	// A version that was written over is not still at work.
	if !stored.Present() && described.FrozenAt == 0 {
		described.FrozenAt = described.UpdatedAt + replay.LiveFor.Milliseconds()
	}
	if chat.Name != "" {
		described.Title = chat.Name
	}
	return &Session{Session: &described, Chat: other, Of: chat.ID, library: l, tx: t, other: other}, nil
}

func (l *Library) resolve(ctx context.Context, id string) (chat archive.Chat, version int64, err error) {
	err = l.archive.Read(ctx, func(t archive.Tx) (err error) {
		chat, version, err = t.Resolve(id)
		return err
	})
	return chat, version, err
}

func (l *Library) replay(ctx context.Context, chat archive.Chat, version int64) (*playedChat, archive.Version, error) {
	stored, err := archive.Get(ctx, l.archive, archive.ByID(version))
	if err != nil {
		return nil, stored, err
	}
	key := replayKey{chat.Key, version, stored.Digest}
	if other, kept := l.replayed.Get(key); kept {
		return other, stored, nil
	}
	transcript, err := l.indexer.Replay(ctx, version, chat.OwnID)
	if err != nil {
		return nil, stored, err
	}
	other := &playedChat{played: transcript.Play()}
	l.replayed.Add(key, other)
	return other, stored, nil
}

// mend reads a chat and its subagents from the archive now, or else its file from the queue.
// If damaged, nothing that the cache has of them is kept.
func (l *Library) mend(ctx context.Context, id string, damaged bool) error {
	chat, _, err := l.resolve(ctx, id)
	if errors.Is(err, db.ErrNotFound) {
		return l.indexer.ReadQueued(ctx, id)
	}
	if err != nil {
		return err
	}
	keys, err := l.family(ctx, chat)
	if err != nil {
		return err
	}
	if damaged {
		if err := l.cache.Write(ctx, func(b *store.Batch) error { return b.Invalidate(keys) }); err != nil {
			return err
		}
	}
	versions, err := archive.Get(ctx, l.archive, func(t archive.Tx) ([]archive.Version, error) { return t.WorthReadingOf(keys) })
	if err != nil {
		return err
	}
	return l.indexer.Rebuild(ctx, versions)
}

func (l *Library) family(ctx context.Context, chat archive.Chat) ([]int64, error) {
	return store.Get(ctx, l.cache, func(t *store.Tx) ([]int64, error) {
		return archive.Get(ctx, l.archive, func(kept archive.Tx) ([]int64, error) { return t.WithDuplicates(kept, chat) })
	})
}

// Find returns a session without its turns.
func (l *Library) Find(ctx context.Context, id string) (found *store.Session, err error) {
	err = l.Read(ctx, id, func(s *Session) error {
		found = s.Session
		return nil
	})
	return found, err
}

// Parent returns the session that started a subagent, or nil.
func (s *Session) Parent() (*store.Session, error) {
	parent, err := s.tx.Parent(s.Session)
	return parent, db.IgnoreNotFound(err)
}

// Subagents lists those that the session started, oldest first. A subagent's own are its siblings.
func (s *Session) Subagents() ([]*store.Session, error) {
	top, err := s.Parent()
	if err != nil {
		return nil, err
	}
	if top == nil {
		top = s.Session
	}
	return s.tx.Subagents(top)
}

// OwnSubagents opens the session's subagents. A subagent has none.
func (s *Session) OwnSubagents() (found []*Session, err error) {
	children, err := s.tx.Subagents(s.Session)
	for _, child := range children {
		found = append(found, &Session{Session: child, Chat: cachedChat{s.tx, child}, library: s.library, tx: s.tx})
	}
	return found, err
}

// CountSubagents counts those of the session's own subagents that have a turn.
func (s *Session) CountSubagents() (int, error) { return s.tx.CountSubagents(s.Session) }

// OtherVersions lists the versions that hold something which the session's shown one lacks.
func (s *Session) OtherVersions() ([]store.OtherVersion, error) { return s.tx.OtherVersions(s.Session) }
