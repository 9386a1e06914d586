package library

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/db"
	"turnfold/store/share"
)

const (
	// mirrorFor is about how long new links are added before members get their turn.
	mirrorFor  = 30 * time.Millisecond
	mirrorRest = time.Second
	scrubEvery = time.Hour
)

// Run keeps the library up to date until ctx ends, so that requests seldom have to.
func (t *Team) Run(ctx context.Context, log *slog.Logger) {
	var scrubbed time.Time
	for {
		view, err := t.View(ctx)
		if err == nil && view.Waiting == 0 && t.now().Sub(scrubbed) > scrubEvery {
			scrubbed, err = t.now(), t.scrub(ctx)
		}
		rest := mirrorRest
		if err != nil && ctx.Err() == nil {
			log.Warn("cannot keep the team's library up to date", "cause", err)
			rest *= 10
		} else if view.Waiting > 0 {
			rest = 0
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
		}
	}
}

// scrub erases the last traces of the links that are gone.
func (t *Team) scrub(ctx context.Context) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if !t.leftWords {
		return nil
	}
	err := errors.Join(t.mirror.search.DropDeletedWords(ctx), t.mirror.cache.Scrub(ctx))
	t.leftWords = err != nil
	return err
}

func (t *Team) catchUp(ctx context.Context) error {
	revision, err := t.shares.LibraryRevision(ctx)
	if err != nil {
		return err
	}
	outdated := revision != t.revision || t.firstExpiry <= t.now().UnixMilli()
	if outdated {
		if err := t.relist(ctx); err != nil {
			return err
		}
		t.revision = revision
	}
	if outdated || len(t.waiting) > 0 {
		err = t.mirrorSome(ctx)
		t.keys = map[string][]int64{}
		for token, mirrored := range t.mirrored {
			t.keys[t.authors[token]] = append(t.keys[t.authors[token]], mirrored.Key)
		}
	}
	if err != nil || !t.unindexed {
		return err
	}
	err = t.mirror.search.IndexAll(ctx)
	t.unindexed = err != nil
	return err
}

// editionOf changes with a link's snapshot, and with the rules that lay it out.
func editionOf(link share.Listing) int64 {
	return int64(xxh3.HashStringSeed(store.Stamp, uint64(link.Edition^link.Updated<<16)) >> 1) //nolint:gosec // it is a hash
}

// relist drops what shares.db no longer lists, and queues what the cache lacks.
func (t *Team) relist(ctx context.Context) error {
	listings, err := t.shares.Listings(ctx)
	if err != nil {
		return err
	}
	now, firstExpiry := t.now().UnixMilli(), int64(math.MaxInt64)
	authors, current := make(map[string]string, len(listings)), make(map[string]store.MirrorEntry, len(listings))
	var waiting []share.Listing
	for _, link := range listings {
		expires := cmp.Or(link.Expires, math.MaxInt64)
		if expires <= now {
			continue
		}
		// A query names an author in one word.
		authors[link.Token], firstExpiry = strings.ReplaceAll(link.Author, " ", "-"), min(firstExpiry, expires)
		if mirrored, found := t.mirrored[link.Token]; found && mirrored.Edition == editionOf(link) {
			current[link.Token] = mirrored
		} else {
			waiting = append(waiting, link)
		}
	}
	if err := t.keepOnly(ctx, current); err != nil {
		return err
	}
	t.mirrored, t.authors, t.waiting, t.firstExpiry = current, authors, waiting, firstExpiry
	return nil
}

func (t *Team) keepOnly(ctx context.Context, current map[string]store.MirrorEntry) error {
	if len(current) == len(t.mirrored) {
		return nil
	}
	t.leftWords = true
	return t.mirror.cache.Write(ctx, func(b *store.Batch) error {
		for token := range t.mirrored {
			if _, stays := current[token]; stays {
				continue
			}
			if err := b.Unmirror(token); err != nil {
				return err
			}
		}
		return nil
	})
}

func (t *Team) mirrorSome(ctx context.Context) error {
	if len(t.waiting) == 0 {
		return nil
	}
	added, done := map[string]store.MirrorEntry{}, 0
	err := t.mirror.cache.Write(ctx, func(b *store.Batch) error {
		for start := time.Now(); done < len(t.waiting) && time.Since(start) < mirrorFor; done++ {
			link := t.waiting[done]
			laidOut, err := t.layOut(ctx, link)
			if db.IsFault(err) {
				return err
			} else if err != nil {
				continue // a link that is gone or damaged holds up no other
			}
			key, err := b.Mirror(laidOut)
			if err != nil {
				return err
			}
			added[link.Token] = store.MirrorEntry{Key: key, Edition: editionOf(link)}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for token, mirrored := range added {
		t.mirrored[token] = mirrored
	}
	t.waiting, t.unindexed = t.waiting[done:], true
	return nil
}

// layOut names a snapshot's sessions after their addresses, since two links may have the same session, or claim to.
func (t *Team) layOut(ctx context.Context, link share.Listing) (store.MirrorDraft, error) {
	played, err := t.shares.Copy(ctx, link.Token)
	if err != nil {
		return store.MirrorDraft{}, err
	}
	snapshot, err := played.Transcript()
	if err != nil {
		return store.MirrorDraft{}, err
	}
	subagents, named := snapshot.Subagents, map[string]bool{}
	snapshot.ID, snapshot.Subagents = link.Token, nil
	for _, subagent := range subagents {
		if subagent.ID = link.Token + "/agents/" + share.Slug(subagent.ID); !named[subagent.ID] {
			named[subagent.ID], snapshot.Subagents = true, append(snapshot.Subagents, subagent)
		}
	}
	if sharing := snapshot.Sharing; sharing != nil && sharing.Note != "" {
		// Only events are searched. This one comes last, so that the others keep the positions that they have in the link.
		snapshot.Events = append(snapshot.Events, replay.Event{Kind: replay.About, Facts: &replay.Facts{}, Text: sharing.Note})
	}
	return store.LayOutMirror(snapshot, link.Updated, editionOf(link))
}
