package library

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/db"
)

func (l *Library) edit(ctx context.Context, id string, change func(b *store.Batch, key int64) error) error {
	defer l.indexer.Poke()
	return l.cache.Write(ctx, func(b *store.Batch) error {
		chat, _, err := b.Archive.Resolve(id)
		if err != nil {
			return err
		}
		return change(b, chat.Key)
	})
}

// Star marks or unmarks a session, with all its versions.
func (l *Library) Star(ctx context.Context, id string, starred bool) error {
	return l.edit(ctx, id, func(b *store.Batch, key int64) error { return b.Star(key, starred) })
}

// Rename titles a session. A blank name brings back its own title.
func (l *Library) Rename(ctx context.Context, id, name string) error {
	return l.edit(ctx, id, func(b *store.Batch, key int64) error { return b.Rename(key, replay.Label(name)) })
}

// Forget removes a session for good, with its versions and subagents, and revokes their links.
// It does so even if a team server cannot be reached, and then says so.
func (l *Library) Forget(ctx context.Context, id string) (revoked int, err error) {
	chat, _, err := l.resolve(ctx, id)
	if err != nil {
		return 0, err
	}
	// Whoever names one version may not mean the whole chat, and this cannot be undone.
	if id != chat.ID {
		return 0, db.Refuse("%s is a version of %s, and a chat is forgotten with all its versions; forget %[2]s to do that", id, chat.ID)
	}
	keys, err := l.family(ctx, chat)
	if err != nil {
		return 0, err
	}
	revoked, unreached, err := l.Links.RevokeAll(ctx, func(sessionID string) (bool, error) {
		shared, _, err := l.resolve(ctx, sessionID)
		return slices.Contains(keys, shared.Key), db.IgnoreNotFound(err)
	})
	if err != nil {
		return revoked, err
	}
	if err := l.cache.Write(ctx, func(b *store.Batch) error { return b.Forget(chat) }); err != nil {
		return revoked, err
	}
	l.replayed.Purge()
	// The rest is quick, and must not be left half done by a reader who goes away.
	ctx = context.WithoutCancel(ctx)
	if err := errors.Join(l.indexer.Clean(ctx), l.search.DropDeletedWords(ctx), l.cache.Scrub(ctx)); err != nil {
		return revoked, fmt.Errorf("the session is forgotten, but some of its bytes may remain in the archive: %w", err)
	}
	if unreached != nil {
		return revoked, db.Refuse("the session is forgotten, but %v", unreached)
	}
	return revoked, nil
}
