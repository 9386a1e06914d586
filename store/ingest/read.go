package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store"
)

// unreadVersion stamps a file that could not be opened. It is never current.
const unreadVersion = -1

// badFile is a failure part-way through a file, after which its batch must be undone.
type badFile struct {
	file
	error
}

// readBatch reads the files on every core and stores them in one transaction.
// A bad file is recorded, and the rest are read again without it.
func (ix *Indexer) readBatch(ctx context.Context, batch []file) error {
	// The largest go first, so that no core is left alone with one at the end.
	files := slices.SortedFunc(slices.Values(batch), func(a, b file) int { return cmp.Compare(b.size, a.size) })
	err := ix.Store.Write(ctx, func(b *store.Batch) error {
		// Another process may have read some of the files since they were queued.
		sources, err := b.SourcesAt(pathsOf(files))
		if err != nil {
			return err
		}
		// Workers outlast their files, since a new goroutine must grow its stack for SQLite.
		group, ctx := errgroup.WithContext(ctx)
		var next atomic.Int64
		for range min(runtime.GOMAXPROCS(0)+1, len(files)) {
			group.Go(func() (err error) {
				for i := next.Add(1) - 1; err == nil && i < int64(len(files)); i = next.Add(1) - 1 {
					err = readFile(ctx, b, files[i], sources[files[i].path])
				}
				return err
			})
		}
		return group.Wait()
	})
	bad, isBadFile := errors.AsType[*badFile](err)
	if _, isFault := errors.AsType[*store.Fault](err); !isBadFile || isFault || ctx.Err() != nil {
		return err
	}
	if err := ix.Store.Write(ctx, func(b *store.Batch) error { return b.SaveSource(problemSource(bad.file, bad.error)) }); err != nil {
		return err
	}
	// In halves, so that many bad files do not make the good ones be read many times.
	files = slices.DeleteFunc(files, func(f file) bool { return f == bad.file })
	for half := range slices.Chunk(files, len(files)/2+1) {
		if err := ix.readBatch(ctx, half); err != nil {
			return err
		}
	}
	return nil
}

func pathsOf(files []file) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.path
	}
	return paths
}

func (b *badFile) Unwrap() error { return b.error }

// Import reads one file now, whether or not it is under a root.
func (ix *Indexer) Import(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return ix.Store.Write(ctx, func(b *store.Batch) error {
		source, err := formats.Open(path, formats.Position{})
		if err != nil {
			return err
		}
		defer source.Close()
		_, err = source.Read(ctx, sink{FileWriter: b.File(store.FileWriter{Path: path, Modified: info.ModTime().UnixMilli()})})
		return err
	})
}

func readFile(ctx context.Context, b *store.Batch, f file, last store.Source) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("turnfold failed on it: %v", cause)
		}
		if err != nil {
			err = &badFile{f, err}
		}
	}()
	unchanged := last.Size == f.size && last.Modified == f.modified && formats.Current(last.Format, last.Version)
	if unchanged || ctx.Err() != nil {
		return ctx.Err()
	}
	var from formats.Position
	// A file that changed without growing was edited, wherever the edit is.
	if f.size > last.Size && last.Offset > 0 {
		from = formats.Position{Format: last.Format, Version: last.Version, Offset: last.Offset, Sample: last.Sample}
		if from.State, err = b.ReaderState(f.path); err != nil {
			return err
		}
	}
	writer := store.FileWriter{Path: f.path, Modified: time.Unix(0, f.modified).UnixMilli(), Gone: gone, ReadBefore: last.Path != ""}
	source, err := formats.Open(f.path, from)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case errors.Is(err, formats.ErrEmpty), errors.Is(err, formats.ErrNotTranscript):
		return b.File(writer).Finish(problemSource(f, err))
	case err != nil:
		return b.SaveSource(problemSource(f, err))
	}
	defer source.Close()
	writer.Appending = source.Resumed
	sessions := b.File(writer)
	to, err := source.Read(ctx, sink{sessions, last.Format != "" && formats.Current(last.Format, last.Version)})
	if err != nil {
		return err
	}
	return sessions.Finish(store.Source{
		Path: f.path, Size: f.size, Modified: f.modified, Format: to.Format, Version: to.Version,
		Offset: to.Offset, Sample: to.Sample, Unfinished: to.Unfinished, State: to.State,
	})
}

func problemSource(f file, err error) store.Source {
	source := store.Source{Path: f.path, Size: f.size, Modified: f.modified, Version: formats.TableVersion(), Problem: Cause(err)}
	if errors.Is(err, formats.ErrEmpty) {
		// Agents create the file before they write to it.
		source.Problem = ""
	}
	if unreadable(err) {
		source.Version = unreadVersion
	}
	return source
}

// unreadable says that an error is the system's, and tells nothing of the file's content.
func unreadable(err error) bool {
	_, is := errors.AsType[*fs.PathError](err)
	return is
}

type sink struct {
	*store.FileWriter
	// current says that the stored sessions are what today's reader would give.
	current bool
}

func (s sink) Stamps() (map[string]int64, error) {
	if !s.current {
		return nil, nil
	}
	return s.FileWriter.Stamps()
}

func (s sink) Open(head replay.Head) (reader.Log, error) { return s.FileWriter.Open(head) }
