// Package library is what a user can ask or do: find, open, export, forget.
// Pages and commands go through it, and through its Links for all that is shared.
package library

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/replay/price"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/db"
	"turnfold/store/ingest"
	"turnfold/store/released"
	"turnfold/store/search"
	"turnfold/store/share"
	"turnfold/store/usage"
)

// The files of a data folder.
const (
	archiveFile  = "archive.db"
	cacheFile    = "cache.db"
	sharesFile   = "shares.db"
	releasedFile = "sessions.db"
	dropFolder   = "imports"
)

// Options says which data folder to open, and what to read into it.
type Options struct {
	// Dir is absolute, and holds no link.
	Dir string
	// Paths limits reading and showing to these files and folders. With none, every source is read, and everything is shown.
	Paths  []string
	Env    reader.Env
	Now    func() time.Time
	Prices price.Table
	// Encode writes a link's snapshot for its destination.
	Encode func(share.Link, *replay.Played) (share.Document, error)
	// OwnerName is the name that links bear until the owner gives another.
	OwnerName func(context.Context) string
	// OnProgress and OnUpgrade, if set, are told how far reading and an upgrade of the folder have got.
	OnProgress func(ingest.Progress)
	OnUpgrade  func(stage string, done, total int)
	// OnArrival, if set, is told how far a machine has got that is read just once.
	OnArrival func(archive.Machine, ingest.Arrival)
}

// Library is an open data folder.
type Library struct {
	Links *share.Service
	// Searched lists the paths that transcripts are looked for in.
	Searched []string

	options Options
	archive *archive.Archive
	cache   *store.Cache
	search  *search.Index
	usage   *usage.Index
	indexer *ingest.Indexer
	// replayed keeps the other versions that were opened last, since only the archive has them.
	replayed      *lru.Cache[replayKey, *playedChat]
	usagePrepared sync.Once
	restoring     sync.Mutex
	closers       []io.Closer
}

// Open opens a data folder, and first upgrades one that an earlier release wrote.
func Open(ctx context.Context, options Options) (*Library, error) {
	l := &Library{options: options, usage: usage.NewIndex(options.Prices)}
	l.replayed, _ = lru.New[replayKey, *playedChat](2) // the size is positive
	if err := l.open(ctx); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (l *Library) open(ctx context.Context) error {
	o := l.options
	var err error
	if l.archive, err = archive.Open(ctx, l.inData(archiveFile)); err != nil {
		return err
	}
	l.closers = append(l.closers, l.archive)
	if err := l.upgrade(ctx); err != nil {
		return err
	}
	if l.Searched, err = l.searched(ctx); err != nil {
		return err
	}
	roots := ingest.Resolve(l.Searched)
	var scope []string
	if len(o.Paths) > 0 {
		scope = roots
	}
	if l.cache, err = store.Open(ctx, l.inData(cacheFile), l.archive, scope); err != nil {
		return err
	}
	l.closers = append(l.closers, l.cache)
	shares, err := share.OpenStore(ctx, l.inData(sharesFile))
	if err != nil {
		return err
	}
	l.closers = append(l.closers, shares)
	l.search = &search.Index{Cache: l.cache}
	l.indexer = &ingest.Indexer{Cache: l.cache, Search: l.search, Roots: roots, Skip: o.Dir, OnProgress: o.OnProgress}
	if len(o.Paths) == 0 {
		l.indexer.InProjects = func(projects []string) []string { return formats.InProjects(o.Env, projects) }
	}
	l.Links = &share.Service{
		Store: shares, Private: l.archive, Find: l.findOriginal, Read: l.readOriginal,
		Now: o.Now, Home: o.Env.Home, Encode: o.Encode, OwnerName: o.OwnerName,
	}
	// Nothing that a crash left half forgotten may be shown. If this cannot be written now, indexing says why.
	if err := l.cache.CatchUp(ctx); !db.IsFault(err) || db.IsCorrupt(err) {
		return err
	}
	return nil
}

func (l *Library) searched(ctx context.Context) (paths []string, err error) {
	if len(l.options.Paths) == 0 {
		added, err := l.addedFolders(ctx)
		return append(usualFolders(l.options.Env), added...), err
	}
	for _, path := range l.options.Paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		paths = append(paths, absolute)
	}
	return paths, nil
}

func (l *Library) upgrade(ctx context.Context) error {
	migration := &released.Migration{Path: l.inData(releasedFile), Tell: l.options.OnUpgrade, OnProgress: l.options.OnProgress}
	if !migration.IsDue() {
		return nil
	}
	// It must see every session, whichever paths were named.
	cache, err := store.Open(ctx, l.inData(cacheFile), l.archive, nil)
	if err != nil {
		return err
	}
	migration.Cache = cache
	return errors.Join(migration.Run(ctx), cache.Close())
}

func (l *Library) inData(name string) string { return filepath.Join(l.options.Dir, name) }

// Close closes the databases.
func (l *Library) Close() (err error) {
	for _, closer := range l.closers {
		err = errors.Join(err, closer.Close())
	}
	return err
}

// Refresh reads what has changed and makes it searchable.
func (l *Library) Refresh(ctx context.Context) error {
	if err := l.indexer.Once(ctx); err != nil {
		return err
	}
	if err := l.dropStaleStatuses(ctx); err != nil {
		return err
	}
	return ingest.ReadStatuses(ctx, l.cache, l.options.Env)
}

// Run keeps sessions and following links up to date until ctx ends.
func (l *Library) Run(ctx context.Context, log *slog.Logger) {
	l.clearDrops()
	var running sync.WaitGroup
	running.Go(func() { l.indexer.Run(ctx) })
	running.Go(func() { ingest.FollowStatuses(ctx, l.cache, l.options.Env) })
	running.Go(func() { l.followSources(ctx) })
	running.Go(func() { l.Links.Run(ctx, log) })
	running.Wait()
}

// Progress says how far reading has got.
func (l *Library) Progress() ingest.Progress { return l.indexer.Progress() }

// Changed returns a channel that closes when this process next changes a session or its Progress.
func (l *Library) Changed() <-chan struct{} { return l.cache.Changed() }

// Revision goes up with every change, by any process.
func (l *Library) Revision(ctx context.Context) (int64, error) {
	return store.Get(ctx, l.cache, (*store.Tx).Revision)
}
